// Sends the names and sizes of the picked files, and then all their bytes as one stream.
const CHUNK_BYTES = 4_000_000 // Well below the websocket's limit on one message.

export function render({model}) {
  const button = document.createElement("label")
  const input = Object.assign(document.createElement("input"), {type: "file", multiple: model.multiple})
  button.className = `eigentree upload ${model.look}`
  const label = new Text(model.label)
  button.append(label, input)
  model.on("label", () => (label.data = model.label))
  model.on("msg:custom", () => input.click())

  async function send(files) {
    model.send_msg({files: files.map(({name, size}) => [name, size])})
    const stream = new Blob(files)
    if (stream.size > model.limit) return // The server says why.
    button.classList.add("sending")
    try {
      for (let start = 0; start < stream.size; start += CHUNK_BYTES) {
        model.send_msg({chunk: await stream.slice(start, start + CHUNK_BYTES).arrayBuffer()})
      }
    } catch {
      model.send_msg({unreadable: true})
    }
    button.classList.remove("sending")
  }

  let queue = Promise.resolve()
  function take(list) {
    const files = [...list]
    input.value = "" // So that the same file can be picked again.
    if (files.length) queue = queue.then(() => send(files))
  }

  input.onchange = () => take(input.files)
  button.ondragover = (event) => {
    event.preventDefault()
    button.classList.add("over")
  }
  button.ondragleave = () => button.classList.remove("over")
  button.ondrop = (event) => {
    event.preventDefault()
    button.classList.remove("over")
    take(event.dataTransfer.files)
  }
  return button
}
