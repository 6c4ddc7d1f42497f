// Shows markup that the server has escaped, and reports clicks on elements with data-click.
export function render({model, el}) {
  const box = document.createElement("div")
  box.className = "eigentree"
  const draw = () => {
    const focused = el.getRootNode().activeElement?.dataset?.click
    box.innerHTML = model.html
    if (focused) box.querySelector(`[data-click="${CSS.escape(focused)}"]`)?.focus()
  }
  model.on("html", draw)
  draw()
  box.addEventListener("click", (event) => {
    const target = event.target.closest("[data-click]")
    if (target) model.send_msg(target.dataset.click)
  })
  return box
}
