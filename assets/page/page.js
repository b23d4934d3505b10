const arrows = [...document.querySelectorAll('.arrow')];
const [panel, controls, position] = ['aside', 'nav', 'output'].map((name) => document.querySelector(name));
let current = 0;

function show(index, scrolls = true) {
  current = Math.max(0, Math.min(arrows.length - 1, index));
  const arrow = arrows[current];
  for (const [n, other] of arrows.entries()) {
    other.open = n === current;
    other.classList.toggle('ahead', n > current && current > 0);
  }
  for (const bar of document.querySelectorAll('.timeline a')) bar.classList.toggle('now', bar.hash === `#${arrow.id}`);
  panel.firstChild.textContent = `${arrow.querySelector('summary').title}: ${arrow.querySelector('b').textContent}`;
  panel.lastChild.textContent = arrow.querySelector('pre').textContent;
  panel.lastChild.scrollTop = 0;
  position.textContent = `${current + 1} / ${arrows.length}`;
  if (scrolls) arrow.scrollIntoView({ block: 'nearest' });
}

// A presenter's remote sends Page Up and Page Down.
const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: Infinity, Home: -Infinity };
const SCROLL_KEYS = { ArrowDown: 1, ArrowUp: -1 };

document.addEventListener('keydown', (event) => {
  const move = MOVES[event.key] ?? (panel.contains(event.target) ? undefined : SCROLL_KEYS[event.key]);
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(current + move);
});

document.addEventListener('click', (event) => {
  const bar = event.target.closest('.timeline a');
  const arrow = bar ? document.querySelector(bar.hash) : event.target.closest('summary')?.parentElement;
  if (!arrow) return;
  event.preventDefault();
  show(arrows.indexOf(arrow));
});

document.querySelector('#previous').addEventListener('click', () => show(current - 1));
document.querySelector('#next').addEventListener('click', () => show(current + 1));

if (arrows.length > 0) {
  panel.hidden = false;
  controls.hidden = false;
  document.body.classList.add('stepping');
  show(arrows.indexOf(document.getElementById(location.hash.slice(1))), location.hash !== '');
}
