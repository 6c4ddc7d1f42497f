// The tree on show, kept as parents, with what the painter needs to know of its shape.

// In the radial drawing. There is half a level to spare, for the ring that marks the bound.
const radiusAt = (depth, deepest) => (depth / (deepest + 0.5)) ** 0.8

class Tree {
  constructor(parent, root) {
    this.parent = Int32Array.from(parent)
    this.root = root
    const array = () => new Int32Array(parent.length)
    Object.assign(this, {depth: array(), degree: array(), order: array(), child: array(), sibling: array()})
    this.measure()
  }

  // To be called after any change to `parent`.
  measure() {
    const {parent, root, depth, degree, order, child, sibling} = this
    child.fill(-1)
    for (let node = parent.length - 1; node >= 0; node--) {
      if (node === root) continue
      sibling[node] = child[parent[node]]
      child[parent[node]] = node
    }
    order[0] = root
    depth[root] = 0
    for (let done = 0, found = 1; done < found; done++) {
      const node = order[done]
      degree[node] = node === root ? 0 : 1
      for (let below = child[node]; below >= 0; below = sibling[below]) {
        depth[below] = depth[node] + 1
        degree[node]++
        order[found++] = below
      }
    }
    this.deepest = depth[order.at(-1)]
  }

  // Each node's place among so many colours for the root's branches. The root has none. The rule is
  // that of `_branch_tones` in the library, so that a download has the colours of the screen.
  branchTones(colours) {
    const {order, parent, root} = this
    const top = Array(order.length)
    for (const node of order.subarray(1)) top[node] = top[parent[node]] ?? node
    const tones = []
    let free = []
    for (let node = order.length - 1; node >= 0; node--) {
      if (node === root || top[node] in tones) continue
      if (!free.length) free = [...Array(colours).keys()]
      const later = free.findIndex((colour) => colour >= node % colours)
      tones[top[node]] = free.splice(Math.max(later, 0), 1)[0]
    }
    return top.map((node) => tones[node])
  }

  pathFromRoot(node) {
    const path = [node]
    while (path.at(-1) !== this.root) path.push(this.parent[path.at(-1)])
    return path.reverse()
  }

  // In a 2 by 2 box: distance from the centre is depth, and a branch's angle is its share of nodes.
  radialPoints() {
    const {parent, order, depth} = this
    const size = new Float32Array(order.length)
    for (let i = order.length - 1; i > 0; i--) {
      size[order[i]] += size[order[i]] ? 0.15 : 1
      size[parent[order[i]]] += size[order[i]]
    }
    const start = new Float32Array(order.length)
    const points = new Float32Array(2 * order.length).fill(1)
    for (const node of order.subarray(1)) {
      const angle = 2 * Math.PI * (start[parent[node]] + size[node] / 2) / size[this.root]
      start[node] = start[parent[node]] + 0.075
      start[parent[node]] += size[node]
      const radius = radiusAt(depth[node], this.deepest)
      points[2 * node] -= radius * Math.sin(angle)
      points[2 * node + 1] -= radius * Math.cos(angle)
    }
    return points
  }
}
