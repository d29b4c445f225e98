// What holds for the mouse in every view.

/** After the first click of a double click, another note's button may lie under the mouse. */
export function dropSecondClicks() {
  function onClick(event) {
    if (event.detail > 1 && event.target.closest("a, button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", onClick, { capture: true });
}
