// The Chain view's screen. The server puts the other maze-*.js files in front of this one.

const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6, 2e6, 5e6]
const TRACE_SECONDS = 0.12

class MazeScreen {
  constructor(model) {
    this.model = model
    this.box = document.createElement("div")
    this.box.className = "eigentree theatre"
    this.box.innerHTML = model.markup
    this.part("#beta-controls").append(model.get_child("controls"))
    this.canvas = this.part("#maze")
    this.send = (message) => model.send_msg(message)
    this.traces = new Traces(this.part(".traces"))
    this.player = new Player(this.send, (frame) => this.traces.add(frame))
    this.race = new RaceTrack(this.part(".lanes"), this.send)
    // The race and the run are paused apart, so that a look at one leaves the other as it was.
    Object.assign(this, {playing: true, racePlaying: true, slow: false, pointer: null, sinceTraces: 0})
    this.canvas.newTrees = 0
    this.listen()
    this.showControls()
    this.send({do: "open"})
  }

  get mode() {
    return this.model.mode
  }

  part(selector) {
    return this.box.querySelector(selector)
  }

  listen() {
    const click = (selector, action) => {
      for (const button of this.box.querySelectorAll(selector)) {
        button.addEventListener("click", () => {
          if (this.scene) action(button)
          this.showControls()
        })
      }
    }
    const player = this.player
    click("#play", () => {
      if (this.mode === "race") return (this.racePlaying = !this.racePlaying)
      this.playing = !this.playing
      player.owed = 0
      if (!this.slow) player.forget()  // In slow motion, a proposal stays on show to be talked about.
    })
    click("#once", () => {
      if (this.playing && !this.slow) player.forget()
      this.playing = false
      player.owed++
    })
    click("#slow", () => {
      this.slow = !this.slow
      this.playing ||= this.slow
      player.owed = 0
      player.forget()
    })
    click("#reset", () => (this.mode === "race" ? this.race.clear() : this.send({do: "reset"})))
    click("[data-mode]", ({dataset}) => {
      this.model.mode = dataset.mode
      this.racePlaying = true
    })
    click("#count", () => this.send({do: "count"}))
    click("[data-save]", ({dataset}) => {
      const solution = this.part("#solution").checked
      this.send({do: "save", kind: dataset.save, scene: this.scene.number, step: player.step, solution})
    })
    this.part("#speed").max = SPEEDS.length - 1
    this.part("#speed").addEventListener("input", ({target}) => this.setSpeed(SPEEDS[target.value]))
    this.part("#speed").addEventListener("change", ({target}) => (this.model.speed = SPEEDS[target.value]))
    this.model.on(["mode", "rarity", "countable", "lightest", "scattered"], () => this.showControls())
    const point = (event) => {
      this.pointer = event.type === "pointerleave" ? null : [event.offsetX, event.offsetY]
      this.stale = true
    }
    for (const type of ["pointermove", "pointerleave"]) this.canvas.addEventListener(type, point)
    this.canvas.addEventListener("click", (event) => {
      const node = this.painter?.nodeAt(event.offsetX, event.offsetY)
      if (node >= 0 && !this.player.held) this.send({do: "root", node})
    })
    this.model.on("msg:custom", (message) => this.receive(message))
    this.model.on("dark", () => setTimeout(() => (this.stale = true), 300))
    this.resizes = new ResizeObserver(() => (this.stale = true))
    this.resizes.observe(this.part(".traces"))
    this.resizes.observe(this.part(".card-dark"))
  }

  receive(message) {
    if (message.kind === "frames") this.player.receive(message)
    if (message.kind === "race") this.race.receive(message)
    if (message.kind === "scene") this.open(message)
    if (message.kind === "where") {
      this.player.hold()
      this.box.classList.add("held")
      this.send({do: "here", step: this.player.step ?? null})
    }
  }

  open(scene) {
    if (scene.afresh || !this.scene) {
      this.painter = new Painter(this.canvas, scene)
      this.traces.frames = []
    }
    this.painter.scene = this.scene = scene
    this.player.open(scene)
    this.box.classList.remove("held")
    this.box.classList.toggle("tempered", scene.rungs.length > 0)
    this.ladder = scene.rungs.length ? new Ladder(this.part(".ladder"), scene) : null
    this.traces.rounds = []
    this.traces.add(scene.frame)
    this.race.clear()
    if (scene.speed) this.setSpeed(SPEEDS.find((speed) => speed >= scene.speed) ?? SPEEDS.at(-1))
    const stripes = scene.colours.branches.slice(0, 4).map((colour, i) => `${colour} ${25 * i}% ${25 * i + 25}%`)
    const ramps = {within: scene.weighted ? stripes : scene.colours.within, beyond: scene.colours.beyond}
    for (const name in ramps) this.part(`.key .${name}`).style.background = `linear-gradient(to right, ${ramps[name]})`
    this.part("#meaning").textContent = scene.weighted ? "clusters" : "depth"
    this.part("#offence").textContent = scene.offence
    this.part("#offence").parentNode.hidden = !scene.offence
    this.part("[data-mode=maze]").textContent = scene.shape ? "Maze" : "Graph"
    this.stale = true
  }

  setSpeed(speed) {
    this.player.speed = speed
    if (!this.slow) this.player.forget()
    this.part("#speed").value = SPEEDS.indexOf(speed)
    this.stale = true
  }

  showControls() {
    const racing = this.mode === "race"
    this.box.classList.toggle("racing", racing)
    this.part("#play").textContent = (racing ? this.racePlaying : this.playing) ? "Pause" : "Play"
    this.write("#rarity", this.model.rarity)
    this.part("[data-save=graphml]").hidden = !this.model.scattered
    this.part("#count").hidden = !this.model.countable
    this.part("#slow").setAttribute("aria-pressed", this.slow)
    for (const id of ["#once", "#slow"]) this.part(id).disabled = racing
    this.part("#speed").disabled = this.slow
    for (const button of this.box.querySelectorAll("[data-mode]")) {
      button.setAttribute("aria-pressed", button.dataset.mode === this.mode)
    }
    this.stale = true
  }

  tick(seconds) {
    if (!this.scene || !this.model.on_show) return
    this.mode === "race" ? this.tickRace(seconds) : this.tickRun(seconds)
    this.stale = false
  }

  tickRace(seconds) {
    const racing = this.racePlaying && !this.race.finished
    if (racing && !this.player.held) {
      this.race.showNext(this.scene)
      this.race.ask()
    }
    if (racing || this.stale) this.race.paint(racing && !this.race.finished ? seconds : Infinity)
    this.say(this.race.summary)
  }

  tickRun(seconds) {
    const {player, painter} = this
    const [flowing, before] = [this.playing && !this.slow, player.changes]
    if (flowing) player.play(seconds)
    else if (this.playing ? player.playSlowly(seconds) : player.owed > 0 && player.payOwed()) this.stale = true
    if (!flowing && !this.stale) return
    const pointer = this.pointer ? painter.nodeAt(...this.pointer) : -1
    const move = flowing ? null : player.move
    const radial = this.mode === "tree"
    const look = {seconds: flowing ? seconds : Infinity, radial}
    painter.paint(player.tree, {...look, pointer, move: move?.nodes && move, named: true})
    this.ladder?.paint(player.trees.slice(1), player.ladder, look)
    this.canvas.newTrees += player.changes > before  // Read by the frame-rate benchmark.
    this.sinceTraces += seconds
    if (this.stale || this.sinceTraces > TRACE_SECONDS) {
      this.sinceTraces = 0
      this.traces.draw(this.scene, this.outside ? null : this.model.lightest)
      this.ladder?.label(player.ladder, move?.pairs)
      this.write("#score", this.scene.weighted ? this.score() : "")
      this.write("#step", whole(player.step))
      const pace = flowing ? player.pace : player.speed
      this.write("#pace", this.slow ? "step by step" : `${whole(pace)} step${pace > 1 ? "s" : ""}/s`)
      this.box.classList.toggle("explaining", Boolean(move?.nodes))
      if (move) this.say(move.decided ? `${move.proposal} ${move.decision}` : move.proposal)
      else this.say(pointer < 0 ? "" : `${this.nameOf(pointer)} is at depth ${player.tree.depth[pointer]}. Click to make it the root.`)
    }
  }

  // A tree that is too deep may well be lighter than any allowed one, so the two are not compared.
  get outside() {
    return this.scene.energy === "depth" && this.player.tree.deepest > this.scene.bound
  }

  score() {
    const {tree} = this.player
    const [clusters, {lightest}] = [tree.degree[tree.root], this.model]
    let beside = lightest === null ? "" : ` · lightest found ${real(lightest)}`
    if (this.outside) beside = " · outside the bound"
    return `${clusters} cluster${clusters === 1 ? "" : "s"} · weight ${real(this.traces.frames.at(-1).weight)}${beside}`
  }

  nameOf(node) {
    const {shape, names} = this.scene
    return shape ? `Cell ${Math.floor(node / shape[1])},${node % shape[1]}` : `Node ${names[node]}`
  }

  say(text) {
    this.write("#caption", text)
  }

  write(selector, text) {
    if (this.part(selector).textContent !== text) this.part(selector).textContent = text
  }
}

export function render({model}) {
  const screen = new MazeScreen(model)
  let before = performance.now()
  let request = requestAnimationFrame(function tick(now) {
    request = requestAnimationFrame(tick)
    screen.tick(Math.min(Math.max(now - before, 0) / 1000, 0.1))
    before = now
  })
  model.on("remove", () => {
    cancelAnimationFrame(request)
    screen.resizes.disconnect()
  })
  return screen.box
}
