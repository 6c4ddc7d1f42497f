// Saves a file that the server sends when it is ready, which may be long after the click.
export function render({model}) {
  model.on("msg:custom", ({filename, content}) => {
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0))
    const href = URL.createObjectURL(new Blob([bytes]))
    Object.assign(document.createElement("a"), {href, download: filename}).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
  })
}
