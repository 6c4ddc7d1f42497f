// The live traces of a run, and its sampled energies against the exact ones.

const TRACE_FRAMES = 2400
const BRAID_ROUNDS = 41
const TRACE_COLOURS = {beta: "#8a6fdf", energy: "#ec7a35", weight: "#d65fa5", max_depth: "#2795c4", acceptance: "#2aa890"}

const whole = (value) => Math.round(value).toLocaleString("en")
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`
const betaText = (beta) => (beta === Infinity ? "∞" : `${+beta.toPrecision(3)}`)
const real = (value) => (value === Infinity ? "∞" : Math.abs(value) >= 1000 ? whole(value) : `${+value.toPrecision(4)}`)
const TRACE_TEXT = {beta: betaText, energy: real, weight: real, max_depth: whole, acceptance: percent}

// The next round number, so that an axis seldom moves.
function roundUp(value) {
  if (!(value > 0)) return 1
  const unit = 10 ** Math.floor(Math.log10(value))
  const round = unit * ([1, 1.2, 1.5, 2, 3, 4, 6, 8].find((factor) => factor * unit >= value) ?? 10)
  return unit < 1 ? round : Math.ceil(round)
}

class Traces {
  constructor(box) {
    this.box = box
    this.frames = []
    this.rounds = []
  }

  add({changes, histogram, move, ...readings}) {
    this.frames.push({...readings, count: (this.frames.at(-1)?.count ?? 0) + 1})
    if (this.frames.length > TRACE_FRAMES + 200) this.frames.splice(0, 200)
    this.histogram = histogram
    const {ladder} = readings
    if (!ladder) return
    // The braid moves on with each round of trades, or with each frame that holds several.
    if (`${ladder.trades}` !== `${this.rounds.at(-1)?.trades}`) this.rounds.push(ladder)
    if (this.rounds.length > BRAID_ROUNDS) this.rounds.shift()
  }

  draw(scene, lightest) {
    const frames = this.frames.slice(-TRACE_FRAMES)
    const ink = getComputedStyle(this.box).color
    this.box.classList.toggle("with-exact", Boolean(this.histogram))
    const [braid, tempered] = [this.box.querySelector("[data-trace=rungs]"), scene.rungs.length > 0]
    braid.hidden = !tempered
    for (const name in TRACE_COLOURS) {
      const figure = this.box.querySelector(`[data-trace=${name}]`)
      const flat = tempered && scene.frame.beta === Infinity
      figure.hidden = {energy: scene.only_weight || flat, weight: !scene.weighted, beta: tempered, acceptance: tempered}[name] ?? false
      if (figure.hidden) continue
      const values = frames.map((frame) => frame[name])
      values[0] ??= values[1] ?? 0  // Before the first step, there is no acceptance rate.
      const guide = {max_depth: scene.energy === "depth" ? scene.bound : null, weight: lightest}[name] ?? null
      const least = values.reduce((low, value) => Math.min(low, value), Math.min(guide, 0))
      const bottom = least < 0 ? -roundUp(-least) : 0
      const most = values.reduce((top, value) => (value < Infinity && value > top ? value : top), 0)
      const top = name === "acceptance" ? 1 : roundUp(name === "beta" ? Math.max(most, scene.top_beta) : most)
      figure.querySelector("b").textContent = TRACE_TEXT[name](values.at(-1))
      this.drawTrace(figure.querySelector("canvas"), values, {name, bottom, top, guide, ink})
    }
    if (tempered) this.drawBraid(braid, ink)
    if (this.histogram) this.drawHistogram(this.box.querySelector("[data-trace=exact]"), ink)
  }

  drawTrace(canvas, values, {name, bottom, top, guide, ink}) {
    const {pen, width, height} = fitCanvas(canvas)
    if (!width) return
    const right = width - 34
    const y = (value) => 5 + (height - 10) * (1 - Math.min((value - bottom) / (top - bottom), 1))
    const x = (index) => (right * index) / Math.max(values.length - 1, TRACE_FRAMES / 4)
    pen.clearRect(0, 0, width, height)
    pen.font = "10px Roboto, system-ui, sans-serif"
    pen.textBaseline = "middle"
    pen.fillStyle = ink
    const rule = (value, strength) => {
      pen.globalAlpha = strength
      pen.fillRect(0, Math.round(y(value)), right, 1)
      pen.globalAlpha = 0.64
      if (value === guide || guide === null || Math.abs(y(value) - y(guide)) > 9) {
        pen.fillText(Math.abs(value) >= 1e4 ? `${real(value / 1e3)}k` : TRACE_TEXT[name](value), right + 5, y(value))
      }
    }
    rule(bottom, 0.13)
    rule(top, 0.07)
    if (guide !== null && guide <= top) rule(guide, 0.5)
    // A point every other pixel is all that can be seen, and far quicker to draw.
    const stride = Math.max(Math.floor(2 / x(1)), 1)
    const offset = (stride - (this.frames.at(-1).count % stride)) % stride
    pen.beginPath()
    const first = values.length < TRACE_FRAMES ? 0 : offset
    for (let i = first; i < values.length; i += stride) pen.lineTo(x(i), y(values[i]))
    const head = [x(values.length - 1), y(values.at(-1))]
    pen.lineTo(...head)
    pen.strokeStyle = pen.fillStyle = TRACE_COLOURS[name]
    pen.globalAlpha = 1
    pen.lineWidth = 1.5
    pen.stroke()
    pen.lineTo(head[0], y(bottom))
    pen.lineTo(0, y(bottom))
    pen.globalAlpha = 0.13
    pen.fill()
    pen.globalAlpha = 1
    pen.beginPath()
    pen.arc(...head, 2.5, 0, 2 * Math.PI)
    pen.fill()
  }

  // Each replica's rung, round by round, with the hottest on top.
  drawBraid(figure, ink) {
    const {replicas, trips} = this.rounds.at(-1)
    figure.querySelector("b").textContent = `${whole(trips)} trip${trips === 1 ? "" : "s"} from hot to cold`
    const {pen, width, height} = fitCanvas(figure.querySelector("canvas"))
    const stride = (width - 38) / Math.max(this.rounds.length - 1, 16)
    const y = (rung) => 7 + ((height - 14) * rung) / (replicas.length - 1)
    pen.clearRect(0, 0, width, height)
    Object.assign(pen, {font: "10px Roboto, system-ui, sans-serif", textBaseline: "middle", fillStyle: ink, globalAlpha: 0.64})
    pen.fillText("hot", width - 26, y(0))
    pen.fillText("cold", width - 26, y(replicas.length - 1))
    for (const replica of replicas) {
      const heights = this.rounds.map((round) => y(round.replicas.indexOf(replica)))
      const coldest = replica === replicas.at(-1)
      pen.strokeStyle = pen.fillStyle = REPLICA_COLOURS[replica]
      Object.assign(pen, {lineWidth: coldest ? 2.5 : 1.5, globalAlpha: coldest ? 1 : 0.6})
      pen.beginPath()
      pen.moveTo(3, heights[0])
      heights.slice(1).forEach((to, i) => {
        const middle = 3 + (i + 0.5) * stride
        pen.bezierCurveTo(middle, heights[i], middle, to, middle + stride / 2, to)
      })
      pen.stroke()
      pen.globalAlpha = 1
      pen.beginPath()
      pen.arc(3 + (heights.length - 1) * stride, heights.at(-1), 3, 0, 2 * Math.PI)
      pen.fill()
    }
  }

  drawHistogram(figure, ink) {
    const {sampled, exact, steps, distance} = this.histogram
    figure.querySelector("b").textContent = steps ? `${percent(distance)} apart after ${whole(steps)} steps` : ""
    const {pen, width, height} = fitCanvas(figure.querySelector("canvas"))
    const [band, floor] = [width / exact.length, height - 14]
    const scale = floor / Math.min(1.3 * Math.max(...exact), 1.03)
    pen.clearRect(0, 0, width, height)
    pen.font = "10px Roboto, system-ui, sans-serif"
    pen.textAlign = "center"
    exact.forEach((share, energy) => {
      pen.fillStyle = TRACE_COLOURS.energy
      pen.fillRect((energy + 0.2) * band, floor, 0.6 * band, -sampled[energy] * scale)
      pen.fillStyle = ink
      pen.fillRect((energy + 0.08) * band, floor - share * scale - 1, 0.84 * band, 2)
      pen.fillText(energy, (energy + 0.5) * band, height - 2)
    })
  }
}
