// Tempering's trees in a row from hot to cold. Each has its own tile, which moves when it trades.

const GLIDE_SECONDS = 0.45  // As in maze.css.
const TURNS = 4  // While it plays, the small mazes take turns to be painted, which spares the large one.
const REPLICA_COLOURS = ["#e0609e", "#2795c4", "#d9a520", "#2aa890", "#8a6fdf", "#ec7a35", "#7fb23a", "#8896a6"]

class Ladder {
  constructor(box, scene) {
    const finite = scene.frame.beta < Infinity  // At ∞, all finite betas are soft anyway.
    const rungs = scene.rungs.map(([beta, softened]) => (
      `<li><b>${softened && finite ? "soft " : ""}β ${beta === Infinity ? "∞" : +beta.toPrecision(2)}</b><span></span></li>`
    ))
    const tiles = rungs.map((_, replica) => (
      `<figure style="color: ${REPLICA_COLOURS[replica]}"><canvas></canvas><b>${String.fromCharCode(65 + replica)}</b></figure>`
    ))
    box.style.setProperty("--rungs", rungs.length)
    box.innerHTML = `<div class="tiles">${tiles.join("")}</div><ol>${rungs.join("")}</ol>`
    this.tiles = [...box.querySelectorAll("figure")]
    this.rates = [...box.querySelectorAll("li span")]
    this.painters = this.tiles.map((tile) => new Painter(tile.firstChild, scene))
    this.turn = 0
    this.place(scene.frame.ladder.replicas)
  }

  // `trees` are by replica. When trades come faster than tiles can move, the tiles catch up now and
  // then, and meanwhile each shows the tree that is on its rung.
  paint(trees, {replicas}, options) {
    const behind = replicas.some((replica, rung) => this.tiles[replica].rung !== rung)
    if (!(this.rest > 0) || options.seconds === Infinity) {
      if (behind) this.place(replicas)
      this.rest = behind ? (this.hurried ? 3 : 1.1) * GLIDE_SECONDS : 0
      this.hurried = false
    } else {
      this.rest -= options.seconds
      this.hurried ||= behind
    }
    this.turn = (this.turn + 1) % TURNS
    this.painters.forEach((painter, at) => {
      if (at % TURNS !== this.turn && options.seconds < Infinity) return
      painter.paint(trees[replicas[this.tiles[at].rung]], {...options, seconds: TURNS * options.seconds})
    })
  }

  place(replicas) {
    replicas.forEach((replica, rung) => {
      const tile = this.tiles[replica]
      if (tile.rung === rung) return
      // Of two that trade, the one that cools passes over the other.
      tile.style.zIndex = rung > tile.rung ? 1 : 0
      if (tile.rung !== undefined) {
        const hop = rung > tile.rung ? "translateY(-14%) scale(1.06)" : "scale(0.8)"
        tile.animate({transform: ["none", hop, "none"], easing: "ease-in-out"}, 1000 * GLIDE_SECONDS)
      }
      tile.style.translate = `${100 * (tile.rung = rung)}%`
    })
  }

  // `pairs` are the rungs whose trade with the next is being explained.
  label({trades}, pairs = []) {
    trades.forEach(([made, refused], rung) => {
      this.rates[rung].textContent = made + refused ? `⇄ ${Math.round((100 * made) / (made + refused))}%` : "⇄"
      this.rates[rung].classList.toggle("offered", pairs.includes(rung))
    })
  }
}
