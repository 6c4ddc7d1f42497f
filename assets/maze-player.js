// Plays a run from a buffer of frames. The browser asks for each batch, so a paused, hidden or
// closed page costs the server nothing. Every request names a step, and the server rewinds to it.

const FRAMES_PER_SECOND = 60
const BUFFER_SECONDS = 0.45
const SLOW_SECONDS = {propose: 1.1, decide: 1.5}

class Player {
  constructor(send, onFrame) {
    Object.assign(this, {send, onFrame, buffer: [], ticket: 0, clock: 0, owed: 0, changes: 0, speed: 1})
  }

  // Start from the tree of a scene.
  open({parent, replicas, root, frame}) {
    this.forget()
    this.trees = [parent, ...replicas].map((parents) => new Tree(parents, root))
    this.tree = this.trees[0]
    this.ladder = frame.ladder
    this.step = frame.step
    this.move = null
    this.held = false
  }

  // Drop what is buffered, and any answer that is still on its way.
  forget() {
    this.buffer = []
    this.ticket++
    this.waiting = false
    this.clock = 0
    this.stride = Infinity
    if (this.move && !this.move.decided) this.move = null
  }

  // Stay on this tree until the next scene, as the settings are about to change.
  hold() {
    this.forget()
    this.held = true
  }

  ask(what, more) {
    if (this.waiting || this.held) return
    this.waiting = true
    this.send({do: what, ticket: this.ticket, step: this.buffer.at(-1)?.step ?? this.step, ...more})
  }

  receive({ticket, frames, changes}) {
    if (ticket !== this.ticket) return
    this.waiting = false
    // Bokeh's own array class ignores the bounds that are given to `subarray`.
    const all = Int32Array.from(changes)
    let start = 0
    for (const frame of frames) {
      this.buffer.push({...frame, changes: all.subarray(start, start + frame.changes)})
      start += frame.changes
    }
  }

  showNext() {
    const frame = this.buffer.shift()
    // A node, counted through all the trees, then its new parent, then the next node.
    for (let i = 0, {changes} = frame, nodes = this.tree.parent.length; i < changes.length; i += 2) {
      this.trees[Math.floor(changes[i] / nodes)].parent[changes[i] % nodes] = changes[i + 1]
    }
    this.changes += frame.changes.length
    this.ladder = frame.ladder
    this.stride = frame.step - this.step
    this.step = frame.step
    this.move = frame.move ? {...frame.move, decided: true} : null
    this.onFrame(frame)
  }

  measure() {
    for (const tree of this.trees) tree.measure()
  }

  // Steps per second: the speed that was asked for, or less if the server cannot keep it up.
  get pace() {
    const most = this.stride * FRAMES_PER_SECOND
    return this.speed > 1000 && most < 0.9 * this.speed ? +most.toPrecision(2) : this.speed
  }

  play(seconds) {
    const rate = Math.min(this.speed, FRAMES_PER_SECOND)
    if (this.buffer.length < BUFFER_SECONDS * rate) this.ask("frames", {speed: this.speed})
    // Time spent waiting for frames is not made up for afterwards.
    this.clock = this.buffer.length ? this.clock + seconds * rate : Math.min(this.clock, 1)
    const before = this.step
    for (; this.clock >= 1 && this.buffer.length; this.clock--) this.showNext()
    if (this.step !== before) this.measure()
  }

  // Show a proposal, then its decision, then ask for the next. True if the picture changed.
  playSlowly(seconds) {
    this.clock -= seconds
    if (this.clock > 0) return false
    if (!this.buffer.length) {
      this.ask("step")
      return false
    }
    if (this.move?.decided === false) {
      this.showNext()
      this.measure()
      this.clock = SLOW_SECONDS.decide
    } else {
      this.move = {...this.buffer[0].move, decided: false}
      this.clock = SLOW_SECONDS.propose
    }
    return true
  }

  // Make the single steps that were clicked for, one round trip each. True if one was made.
  payOwed() {
    if (!this.buffer.length) {
      this.ask("step")
      return false
    }
    this.owed--
    this.clock = 0
    this.showNext()
    this.measure()
    return true
  }
}
