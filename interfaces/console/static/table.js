// Steps through a replay without reloading it. Every link here also works with no script.
"use strict";

const steps = [...document.querySelectorAll(".steps a")];
const layers = document.querySelectorAll(".layer");
const movers = document.querySelectorAll("[data-move]");
const roll = document.querySelector(".roll");
let current = steps.findIndex((step) => step.hasAttribute("aria-current")) + 1;

function target(move) {
  const wanted = { first: 1, back: current - 1, forward: current + 1, last: steps.length }[move];
  return Math.min(Math.max(wanted, 1), steps.length);
}

function show(number) {
  current = number;
  const step = steps[number - 1];
  for (const layer of layers) {
    layer.classList.toggle("now", +layer.dataset.first <= number && number <= +layer.dataset.last);
  }
  for (const other of steps) {
    other.removeAttribute("aria-current");
    other.tabIndex = -1; // One stop for the whole list: the arrows move within it.
  }
  step.setAttribute("aria-current", "step");
  step.tabIndex = 0;
  for (const mover of movers) {
    mover.href = steps[target(mover.dataset.move) - 1].href;
    mover.setAttribute("aria-disabled", target(mover.dataset.move) === number);
  }
  document.getElementById("step-number").textContent = number;
  document.getElementById("caption").replaceChildren(step.lastElementChild.cloneNode(true));
  const top = step.offsetTop;
  if (top < roll.scrollTop || top + step.offsetHeight > roll.scrollTop + roll.clientHeight) {
    roll.scrollTop = top - roll.clientHeight / 2;
  }
}

function go(event, number) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const inList = roll.contains(document.activeElement);
  show(number);
  if (inList) steps[number - 1].focus({ preventScroll: true });
  history.replaceState(null, "", steps[number - 1].search);
}

steps.forEach((step, index) => step.addEventListener("click", (event) => go(event, index + 1)));
for (const mover of movers) {
  mover.addEventListener("click", (event) => go(event, target(mover.dataset.move)));
}
document.addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea, select, .scroll")) return;
  const moves = { ArrowLeft: "back", ArrowRight: "forward" };
  if (roll.contains(event.target)) {
    Object.assign(moves, { ArrowUp: "back", ArrowDown: "forward", Home: "first", End: "last" });
  }
  if (moves[event.key]) go(event, target(moves[event.key]));
});
document.getElementById("keys").hidden = false;
show(current);
