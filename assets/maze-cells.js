// The passages of a maze, written pixel by pixel. Without a graphics card, that is several times
// as quick as strokes and gradients.

const PASSAGE = 0.62  // Its width, in cells.
const OPENING_SECONDS = 0.075
const ROUND_FROM = 9  // Pixels per cell. Below this, round ends would not show.
const GREEN = 0xff00

// A pixel of the colour at index `a` in `from`, mixed with a `share` of that at `b` in `to`.
function blend(from, a, to, b, share) {
  const red = from[a] + (to[b] - from[a]) * share
  const green = from[a + 1] + (to[b + 1] - from[a + 1]) * share
  const blue = from[a + 2] + (to[b + 2] - from[a + 2]) * share
  return 0xff000000 | red | (green << 8) | (blue << 16)
}

class Passages {
  constructor([rows, columns], ground) {
    Object.assign(this, {rows, columns, ground: Float32Array.from(ground)})
    // For each cell, its neighbours to the east and south (or -1), and how far each way is open.
    this.next = new Int32Array(2 * rows * columns)
    this.open = new Float32Array(2 * rows * columns)
    for (let node = 0; node < rows * columns; node++) {
      const column = node % columns
      this.next[2 * node] = column + 1 < columns ? node + 1 : columns > 2 ? node - column : -1
      this.next[2 * node + 1] = node + columns < rows * columns ? node + columns : rows > 2 ? column : -1
    }
  }

  // Open and close for `seconds` toward the tree with these parents.
  follow(parent, seconds) {
    const {next, open} = this
    const change = seconds / OPENING_SECONDS
    for (let way = 0; way < next.length; way++) {
      const node = way >> 1, other = next[way]
      const linked = other >= 0 && (parent[node] === other || parent[other] === node)
      open[way] = linked ? Math.min(open[way] + change, 1) : Math.max(open[way] - change, 0)
    }
  }

  // A canvas of `pitch` pixels per cell, and `margin` more on each side for a torus's ways out.
  draw(colour, pitch) {
    if (pitch !== this.pitch) this.prepare(pitch)
    this.pixels.fill(blend(this.ground, 0, this.ground, 0, 0))
    pitch < ROUND_FROM ? this.drawSquare(colour) : this.drawRound(colour)
    this.sheet.getContext("2d").putImageData(this.image, 0, 0)
    return this.sheet
  }

  prepare(pitch) {
    this.pitch = pitch
    this.margin = Math.max(Math.floor(pitch * (1 - PASSAGE) + 0.2), 1)
    const room = (this.room = pitch - this.margin)
    const size = [this.columns, this.rows].map((cells) => cells * pitch + this.margin)
    this.image = new ImageData(...size)
    this.sheet = new OffscreenCanvas(...size)
    this.pixels = new Int32Array(this.image.data.buffer)
    this.corners = Int32Array.from({length: this.rows * this.columns}, (_, node) => (
      (this.margin + Math.floor(node / this.columns) * pitch) * size[0] + this.margin + (node % this.columns) * pitch
    ))
    // How much of each pixel a round room covers.
    const fromCentre = (i) => Math.hypot(i % room + 0.5 - room / 2, Math.floor(i / room) + 0.5 - room / 2)
    this.disc = Float32Array.from({length: room * room}, (_, i) => Math.min(room / 2 + 0.5 - fromCentre(i), 1))
  }

  drawSquare(colour) {
    const {pixels, corners, open, ground, pitch, room} = this
    const width = this.image.width
    for (let node = 0; node < corners.length; node++) {
      const full = blend(ground, 0, colour, 3 * node, 1)
      const east = blend(ground, 0, colour, 3 * node, open[2 * node])
      const south = blend(ground, 0, colour, 3 * node, open[2 * node + 1])
      for (let y = 0, start = corners[node]; y < pitch; y++, start += width) {
        if (y < room) for (let x = 0; x < pitch; x++) pixels[start + x] = x < room ? full : east
        else for (let x = 0; x < room; x++) pixels[start + x] = south
      }
    }
  }

  drawRound(colour) {
    const {pixels, corners, next, open, pitch, room, margin} = this
    const width = this.image.width
    for (let node = 0; node < corners.length; node++) this.drawRoom(corners[node], colour, node)
    const half = room >> 1
    for (let way = 0; way < next.length; way++) {
      const node = way >> 1, other = next[way], wraps = other < node
      const along = way & 1 ? width : 1, across = way & 1 ? 1 : width
      // Two rooms reach for each other. They meet late and part early, so no false cycle shows.
      const reach = Math.round((wraps ? Math.round(open[way]) : open[way] ** 2) * (pitch + 1) / 2)
      if (!reach) continue
      if (2 * reach < pitch) {
        this.drawRoom(corners[node] + reach * along, colour, node)
        this.drawRoom(corners[other] - reach * along, colour, other)
      }
      // From the middle of one room to the middle of the next, changing colour on the way.
      for (let step = half; step < pitch + room - half; step++) {
        if (step > half + reach && step < pitch + half - reach) continue
        const pixel = blend(colour, 3 * node, colour, 3 * other, Math.min(Math.max((step + 0.5 - room) / margin, 0), 1))
        if (step < pitch) {
          for (let i = 0, at = corners[node] + step * along; i < room; i++) pixels[at + i * across] = pixel
        }
        if (step >= (wraps ? room : pitch)) {
          for (let i = 0, at = corners[other] + (step - pitch) * along; i < room; i++) pixels[at + i * across] = pixel
        }
      }
    }
  }

  drawRoom(corner, colour, node) {
    const {pixels, ground, disc, room} = this
    const full = blend(ground, 0, colour, 3 * node, 1)
    for (let y = 0, i = 0, start = corner, width = this.image.width; y < room; y++, start += width) {
      for (let at = start; at < start + room; at++, i++) {
        if (disc[i] === 1) pixels[at] = full
        else if (disc[i] > 0) {
          // A soft rim must not darken what it overlaps.
          const rim = blend(ground, 0, colour, 3 * node, disc[i])
          if ((rim & GREEN) > (pixels[at] & GREEN)) pixels[at] = rim
        }
      }
    }
  }
}
