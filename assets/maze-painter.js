// Paints one tree on one canvas: as a maze, as nodes and links, or as a radial tree.

const DETAILED_UP_TO = 700  // Nodes. A bigger tree is drawn without dots, in thin lines.
const NAMED_UP_TO = 40
const NAME_LETTERS = 14
const FADE_SECONDS = 0.09
const POSE_SECONDS = 0.5
const MOVE_COLOURS = {added: "#ffffff", removed: "#ff4fa3"}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))

// Give a canvas one pixel per device pixel, and return its pen and its size in CSS pixels.
function fitCanvas(canvas, options) {
  const ratio = window.devicePixelRatio || 1
  const [width, height] = [canvas.clientWidth, canvas.clientHeight]
  const pixels = [Math.round(width * ratio), Math.round(height * ratio)]
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels
  const pen = canvas.getContext("2d", options)
  pen.setTransform(ratio, 0, 0, ratio, 0, 0)
  pen.lineCap = pen.lineJoin = "round"
  return {pen, width, height, ratio}
}

class Painter {
  constructor(canvas, scene) {
    const nodes = scene.parent.length
    this.canvas = canvas
    this.scene = scene
    this.ramps = ["within", "beyond", "branches"].map((ramp) => scene.colours[ramp].map(channels))
    // What is on the canvas trails the tree a little, so that change reads as flow, not flicker.
    // Depth and breaking the bound fade, and not colour, as blue mixed with orange is mud.
    this.breaking = new Float32Array(nodes)
    this.depth = new Float32Array(nodes)
    this.cappedDepth = new Float32Array(nodes)  // So that a deep moment does not darken a shallow node.
    this.deepest = 0
    this.colour = new Float32Array(3 * nodes)
    this.passages = scene.shape ? new Passages(scene.shape, channels(scene.colours.ground)) : null
    this.points = Float32Array.from(scene.points)
    this.phase = 0
    this.fresh = true
  }

  // `seconds` since the last paint, or Infinity for a still picture of exactly this tree.
  paint(tree, {seconds, radial, pointer, move, named}) {
    const {pen, width, height, ratio} = fitCanvas(this.canvas, {alpha: false})
    if (!width || !height) return
    const still = seconds === Infinity
    const passed = this.fresh ? Infinity : seconds
    const share = 1 - Math.exp(-passed / FADE_SECONDS)
    this.fresh = false
    this.phase += still ? 0 : seconds
    if (radial && !still) tree = this.posed(tree)
    else this.pose = null
    this.pen = pen
    this.cells = this.scene.shape && !radial
    pen.fillStyle = this.scene.colours.ground
    pen.fillRect(0, 0, width, height)
    this.tint(tree, share, still)
    if (this.cells) {
      this.points.set(this.scene.points)
      this.place(width, height, ratio)
      this.passages.follow(tree.parent, passed)
      this.drawPassages(width, height, ratio)
    } else {
      const wanted = radial ? tree.radialPoints() : this.scene.points
      // Nodes glide to their places, except in a big tree, where that would be a blur.
      const glide = share === 1 || tree.parent.length > DETAILED_UP_TO ? 1 : share
      this.points.forEach((at, i) => { this.points[i] = at + (wanted[i] - at) * glide })
      if (radial && glide < 1) this.keepRadii()
      this.place(width, height, ratio, radial)
      if (radial) this.drawBound(tree)
      this.drawLinks(tree, radial)
    }
    this.drawRoot(tree.root)
    if (move) this.drawMove(move, tree, width, height)
    if (pointer >= 0) this.drawPath(tree.pathFromRoot(pointer))
    if (named && !this.cells && tree.parent.length <= NAMED_UP_TO) this.drawNames(width)
  }

  tint(tree, share, still) {
    const {bound, energy, weighted} = this.scene
    const branches = weighted && tree.branchTones(this.ramps[2].length)
    const {colour, depth, cappedDepth, breaking} = this
    const faded = (from, to) => to * share + from * (1 - share)
    this.deepest = faded(this.deepest, tree.deepest)
    const deepest = Math.round(this.deepest)
    const byDepth = energy === "depth"
    const reach = Math.max(byDepth ? Math.min(bound, deepest) : deepest, 1)
    const pick = (ramp, place) => ramp[Math.round(Math.min(place, 1) * (ramp.length - 1))]
    const wavelength = Math.max(reach * 0.9, 8)
    const tones = []
    for (let d = 0; d <= deepest + 1; d++) {
      const tone = byDepth && d > bound
        ? pick(this.ramps[1], (d - bound - 1) / Math.max(deepest - bound - 1, reach))
        : pick(this.ramps[0], d / reach)
      // A soft light travels outward from the root, which shows the direction of depth.
      const light = still ? 0 : 0.2 * Math.cos(Math.PI * (d / wavelength - this.phase / 3.5)) ** 10
      tones.push(tone.map((value) => value + (255 - value) * light))
    }
    const measured = byDepth ? tree.depth : tree.degree
    const crowded = pick(this.ramps[1], 0.25)
    for (let node = 0; node < depth.length; node++) {
      depth[node] = faded(depth[node], tree.depth[node])
      cappedDepth[node] = faded(cappedDepth[node], Math.min(tree.depth[node], bound))
      breaking[node] = faded(breaking[node], measured[node] > bound ? 1 : 0)
      const broken = breaking[node] > 0.5
      let level = Math.round(depth[node])
      if (byDepth) level = broken ? Math.max(level, bound + 1) : Math.round(cappedDepth[node])
      let tone = broken && !byDepth ? crowded : tones[Math.min(level, deepest + 1)]
      if (weighted && !broken) tone = this.ramps[2][branches[node]] ?? tone
      for (let c = 0; c < 3; c++) colour[3 * node + c] = tone[c]
    }
  }

  // One move can shift every branch of the radial tree, so it holds each pose until it has settled.
  posed(tree) {
    if (this.pose?.of !== tree || this.phase > this.pose.until) {
      this.pose = {of: tree, tree: new Tree(tree.parent, tree.root), until: this.phase + POSE_SECONDS}
    }
    return this.pose.tree
  }

  // A node that glides in a straight line would cut inside the circle of its depth.
  keepRadii() {
    const points = this.points
    this.depth.forEach((depth, node) => {
      const [x, y] = [points[2 * node] - 1, points[2 * node + 1] - 1]
      const stretch = radiusAt(depth, this.deepest) / (Math.hypot(x, y) || 1)
      points.set([1 + x * stretch, 1 + y * stretch], 2 * node)
    })
  }

  // Set the scale and the origin that turn a point into a place on the canvas.
  place(width, height, ratio, radial) {
    const nodes = this.points.length / 2
    const [across, down] = radial ? [2, 2] : this.scene.extent
    this.detailed = nodes <= DETAILED_UP_TO
    if (this.cells) {
      const spare = height < 160 ? 0 : 8
      this.scale = Math.min((width - spare) / (across + 1.5), (height - spare) / (down + 1.5), 130)
      // Whole pixels per cell keep thin walls even.
      if (this.scale * ratio >= 3) this.scale = Math.floor(this.scale * ratio) / ratio
      this.unit = this.scale
    } else {
      this.unit = Math.min(Math.max(0.5 * Math.min(width, height) / Math.sqrt(nodes), 3), 34)
      const margin = Math.max(1.1 * this.unit, 12)  // Room for the root's glow.
      const fit = (side, extent) => (side - 2 * margin) / Math.max(extent, 1e-3)
      this.scale = Math.min(fit(width, across), fit(height, down))
    }
    this.origin = [(width - across * this.scale) / 2, (height - down * this.scale) / 2]
  }

  at(node) {
    const {origin, points, scale} = this
    return [origin[0] + points[2 * node] * scale, origin[1] + points[2 * node + 1] * scale]
  }

  // The node under a place on the canvas, or -1.
  nodeAt(x, y) {
    if (!this.origin) return -1
    const [px, py] = [(x - this.origin[0]) / this.scale, (y - this.origin[1]) / this.scale]
    let [nearest, least] = [-1, (this.cells ? 0.75 : 24 / this.scale) ** 2]
    for (let node = 0; 2 * node < this.points.length; node++) {
      const apart = (this.points[2 * node] - px) ** 2 + (this.points[2 * node + 1] - py) ** 2
      if (apart < least) [nearest, least] = [node, apart]
    }
    return nearest
  }

  // A node's colour, or the mean of two.
  css(node, other = node) {
    const mixed = (c) => (this.colour[3 * node + c] + this.colour[3 * other + c]) >> 1
    return `rgb(${mixed(0)},${mixed(1)},${mixed(2)})`
  }

  drawPassages(width, height, ratio) {
    const pitch = Math.max(Math.round(this.scale * ratio), 2)
    const sheet = this.passages.draw(this.colour, pitch)
    const size = [sheet.width, sheet.height].map((pixels) => pixels * this.scale / pitch)
    const corner = [width, height].map((side, axis) => Math.round((side - size[axis]) / 2 * ratio) / ratio)
    this.pen.drawImage(sheet, ...corner, ...size)
  }

  // In the radial tree, the nodes outside this ring are too deep.
  drawBound(tree) {
    const {pen, scene: {bound, energy, colours}} = this
    if (energy !== "depth" || bound > tree.deepest) return
    pen.strokeStyle = `${colours.beyond[0]}55`
    pen.lineWidth = 1
    pen.beginPath()
    pen.arc(...this.origin.map((corner) => corner + this.scale), this.scale * radiusAt(bound + 0.5, this.deepest), 0, 2 * Math.PI)
    pen.stroke()
  }

  drawNames(width) {
    const {pen, scene: {names, colours}} = this
    Object.assign(pen, {font: "12px Roboto, system-ui, sans-serif", textBaseline: "middle", lineWidth: 3})
    Object.assign(pen, {strokeStyle: colours.ground, fillStyle: colours.path})
    names.forEach((name, node) => {
      const text = name.length > NAME_LETTERS ? `…${name.slice(1 - NAME_LETTERS)}` : name
      const [[x, y], length, gap] = [this.at(node), pen.measureText(text).width, 0.4 * this.unit + 3]
      // On the outer side of its node, if there is room.
      const left = x < width / 2 ? x > gap + length : x + gap + length > width
      const start = left ? x - gap - length : x + gap
      pen.strokeText(text, start, y)
      pen.fillText(text, start, y)
    })
  }

  drawLinks({parent, order}, radial) {
    const pen = this.pen
    const links = radial ? [] : this.scene.links
    pen.strokeStyle = this.scene.colours.link
    pen.lineWidth = 1
    pen.beginPath()
    for (let i = 0; i < links.length; i += 2) this.trace(links[i], links[i + 1])
    pen.stroke()
    pen.lineWidth = this.detailed ? Math.max(0.14 * this.unit, 1.5) : 1
    // Edges of nearly one colour share a path, as a stroke apiece is slow on a big tree.
    const groups = new Map()
    for (const node of order.subarray(1)) {
      const key = this.detailed ? node : [0, 1, 2].reduce((sum, c) => sum * 16 + (this.colour[3 * node + c] >> 4), 0)
      groups.has(key) ? groups.get(key).push(node) : groups.set(key, [node])
    }
    for (const nodes of groups.values()) {
      pen.strokeStyle = this.css(nodes[0])
      pen.beginPath()
      for (const node of nodes) this.trace(node, parent[node])
      pen.stroke()
    }
    if (this.detailed) for (const node of order) this.dot(node, 0.22 * this.unit, this.css(node))
  }

  // Add an edge to the pen's path. One that wraps around a torus leaves by both sides.
  trace(a, b) {
    const [pen, [ax, ay], [bx, by]] = [this.pen, this.at(a), this.at(b)]
    pen.moveTo(ax, ay)
    if (this.cells && Math.abs(ax - bx) + Math.abs(ay - by) > 1.5 * this.scale) {
      const [dx, dy] = [Math.sign(ax - bx), Math.sign(ay - by)].map((sign) => 0.6 * sign * this.scale)
      pen.lineTo(ax + dx, ay + dy)
      pen.moveTo(bx - dx, by - dy)
    }
    pen.lineTo(bx, by)
  }

  dot(node, radius, colour) {
    this.pen.fillStyle = colour
    this.pen.beginPath()
    this.pen.arc(...this.at(node), radius, 0, 2 * Math.PI)
    this.pen.fill()
  }

  // Stroke edges with a dark rim, so that they show on any colour.
  outline(edges, colour, width, dashes = []) {
    const pen = this.pen
    pen.beginPath()
    for (const [a, b] of edges) this.trace(a, b)
    for (const [style, extra] of [[this.scene.colours.ground, Math.min(width, 3)], [colour, 0]]) {
      pen.strokeStyle = style
      pen.lineWidth = width + extra
      pen.stroke()
      pen.setLineDash(dashes)
    }
    pen.setLineDash([])
  }

  drawRoot(root) {
    const radius = Math.min(Math.max(0.4 * this.unit, Math.min(this.canvas.clientHeight / 40, 5)), 22)
    const glow = this.pen.createRadialGradient(...this.at(root), radius, ...this.at(root), 3.2 * radius)
    glow.addColorStop(0, "#ffffff66")
    glow.addColorStop(1, "#ffffff00")
    this.dot(root, 3.2 * radius, glow)
    this.dot(root, radius, this.scene.colours.root)
    this.dot(root, 0.62 * radius, this.scene.colours.ground)
    this.dot(root, 0.36 * radius, this.scene.colours.root)
  }

  drawPath(path) {
    const width = Math.max(0.15 * this.unit, 2)
    this.outline(path.slice(1).map((node, i) => [path[i], node]), this.scene.colours.path, width)
    this.dot(path.at(-1), 1.5 * width, this.scene.colours.path)
  }

  // Dim all but the cycle or the cut subtree, and mark the edges that would come and go.
  drawMove(move, tree, width, height) {
    this.pen.fillStyle = `${this.scene.colours.ground}99`
    this.pen.fillRect(0, 0, width, height)
    const thick = this.cells ? PASSAGE * this.unit : Math.max(0.14 * this.unit, 1.5)
    const involved = new Set(move.nodes)
    for (const node of involved) {
      const above = tree.parent[node]
      if (node === tree.root || !involved.has(above)) continue
      this.pen.beginPath()
      this.trace(node, above)
      this.pen.strokeStyle = this.css(node, above)
      this.pen.lineWidth = thick
      this.pen.stroke()
    }
    for (const node of involved) this.dot(node, (this.cells ? PASSAGE / 2 : 0.22) * this.unit, this.css(node))
    const mark = Math.max(0.22 * this.unit, 3)
    const dotted = [0.01, 1.5 * mark]
    const made = move.decided && move.accepted
    if (move.removed) this.outline([move.removed], MOVE_COLOURS.removed, mark, made ? dotted : [])
    if (move.added) this.outline([move.added], MOVE_COLOURS.added, mark, made ? [] : dotted)
  }
}
