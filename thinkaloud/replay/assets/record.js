// The recorded run, and the little that every part of the page shares.
// Recorded text enters the page only through `element`, as text nodes.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const isTeam = run.minds.length > 1;
const lastFrame = run.frames.length - 1;

// A history is a list of [frame, value], in order. Gives the entry in force at a frame.
function entryAt(history, frame) {
  let low = 0;
  let high = history.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (history[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return history[low - 1];
}

const valueAt = (history, frame) => entryAt(history, frame)?.[1] ?? null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// The pieces of a sentence, arranged so that no line breaks inside a place's "(x, y)".
const prose = (text) =>
  text.split(/(\(-?\d+, -?\d+\))/).map((piece, i) => (i % 2 ? element("span", "place", piece) : piece));

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("pawn").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Colours the element, and whatever is in it, as one of the team.
function painted(made, actor) {
  made.style.setProperty("--who", actor % 4 > 0 ? `var(--team-${actor % 4})` : "var(--accent)");
  return made;
}

const percent = (chance) => `${Math.min(99, Math.max(1, Math.round(chance * 100)))}%`;
