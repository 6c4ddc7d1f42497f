// The passages of a maze: round strokes on a small grid, and pixels on a big one.

const BLENDED_UP_TO = 400  // Cells. Past this, a passage is too short to show a gradient.

class Passages {
  constructor(painter) {
    this.painter = painter
    this.shape = painter.scene.shape
    // How far each cell is open to the east and to the south, from 0 to 1.
    this.open = new Float32Array(2 * this.shape[0] * this.shape[1])
  }

  // Visit each cell with its neighbours to the east and south. On a torus, they wrap around.
  eachCell(visit) {
    const [rows, columns] = this.shape
    for (let row = 0, node = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, node++) {
        const east = column + 1 < columns ? node + 1 : columns > 2 ? node - column : -1
        const south = row + 1 < rows ? node + columns : rows > 2 ? column : -1
        visit(node, east, south, row, column)
      }
    }
  }

  follow(parent, share) {
    const open = this.open
    const linked = (a, b) => (b >= 0 && (parent[a] === b || parent[b] === a) ? 1 : 0)
    this.eachCell((node, east, south) => {
      open[2 * node] += (linked(node, east) - open[2 * node]) * share
      open[2 * node + 1] += (linked(node, south) - open[2 * node + 1]) * share
    })
  }

  stroke() {
    const painter = this.painter
    const pen = painter.pen
    const passage = (node, other, open) => {
      if (open < 0.08) return
      pen.lineWidth = 0.62 * painter.unit * Math.min(open * 1.04, 1)
      pen.lineCap = "butt"
      pen.beginPath()
      painter.trace(node, other)
      if (this.open.length / 2 > BLENDED_UP_TO) {
        pen.strokeStyle = painter.css(node, other)
      } else {
        const blend = pen.createLinearGradient(...painter.at(node), ...painter.at(other))
        blend.addColorStop(0.3, painter.css(node))
        blend.addColorStop(0.7, painter.css(other))
        pen.strokeStyle = blend
      }
      pen.stroke()
    }
    this.eachCell((node, east, south) => {
      passage(node, east, this.open[2 * node])
      passage(node, south, this.open[2 * node + 1])
    })
    this.eachCell((node) => painter.dot(node, 0.31 * painter.unit, painter.css(node)))
    pen.lineCap = "round"
  }

  fill(ratio) {
    const painter = this.painter
    const [rows, columns] = this.shape
    const pitch = Math.max(Math.round(painter.scale * ratio), 2)
    const wall = Math.max(Math.round(pitch * 0.3), 1)
    const room = pitch - wall
    const width = columns * pitch
    if (this.image?.width !== width) {
      this.image = new ImageData(width, rows * pitch)
      this.sheet = new OffscreenCanvas(width, rows * pitch)
    }
    const pixels = new Uint32Array(this.image.data.buffer)
    const [r, g, b] = channels(painter.scene.colours.ground)
    const [colour, open] = [painter.colour, this.open]
    const packed = (node, share) => 0xff000000 | (r + (colour[3 * node] - r) * share)
      | ((g + (colour[3 * node + 1] - g) * share) << 8) | ((b + (colour[3 * node + 2] - b) * share) << 16)
    const ground = packed(0, 0)
    this.eachCell((node, _east, _south, row, column) => {
      const [full, east, south] = [packed(node, 1), packed(node, open[2 * node]), packed(node, open[2 * node + 1])]
      for (let y = 0; y < pitch; y++) {
        const start = (row * pitch + y) * width + column * pitch
        const [left, right] = y < room ? [full, east] : [south, ground]
        for (let x = 0; x < pitch; x++) pixels[start + x] = x < room ? left : right
      }
    })
    this.sheet.getContext("2d").putImageData(this.image, 0, 0)
    const corner = painter.origin.map((at) => Math.round((at - painter.scale * room / pitch / 2) * ratio) / ratio)
    painter.pen.imageSmoothingEnabled = Math.abs(pitch - painter.scale * ratio) > 0.01
    painter.pen.drawImage(this.sheet, ...corner, columns * painter.scale, rows * painter.scale)
  }
}
