// Streamlit empties a box on Escape, and takes a double click as two clicks, the second on whatever has moved
// under the pointer. Both are stopped here, before any widget hears of them.
if (!window.slipsAreCaught) {
  window.slipsAreCaught = true
  const BOXES = '[data-testid="stSelectbox"], [data-testid="stMultiSelect"], [data-testid="stNumberInput"]'
  const COUNTS_CLICKS = `${BOXES}, [data-testid="stDataFrame"], [data-testid="stPlotlyChart"]`

  window.addEventListener("keydown", event => {
    if (event.key === "Escape" && event.target.closest(BOXES)) {
      event.stopImmediatePropagation()
      event.target.blur() // This closes its list.
    }
  }, true)

  window.addEventListener("click", event => {
    if (event.detail > 1 && !event.target.closest(COUNTS_CLICKS)) {
      event.stopImmediatePropagation()
      event.preventDefault()
    }
  }, true)
}
