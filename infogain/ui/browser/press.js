// Presses the button with this key once it is on the page. The stylesheet shows one that stays unpressed.
function press(key, tries = 600) {
  const button = document.querySelector(`.st-key-${key} button`);
  if (!button) return tries && setTimeout(press, 50, key, tries - 1);
  button.click();
  button.dataset.pressed = "";
}
