// Making and updating elements. Recorded text enters the page only as text nodes and attribute
// values.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (chance) => `${clamp(Math.round(chance * 100), 1, 99)}%`;
// Setting an attribute costs the browser some work even if the value is the same.
const assign = (target, name, value) =>
  target.getAttribute(name) === String(value) || target.setAttribute(name, value);
const pressed = (target, isOn) => assign(target, "aria-pressed", isOn);

// A sentence that starts with a formula, or with a name from its own formula, keeps its case.
function capital(text, formula = "") {
  const [first] = text.split(" ");
  const isName =
    /^[a-z][\w-]*\(/.test(first) ||
    formula
      .split(/[\s(),]/)
      .slice(1)
      .includes(first);
  return isName ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("pawn").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// `key` names an element from one drawing to the next. `do` and `what` say what a click on it does.
function tagged(made, data) {
  for (const name in data)
    if (data[name] !== undefined) made.setAttribute(`data-${name}`, data[name]);
  return made;
}

const button = (className, command, what, ...children) =>
  tagged(element("button", className, ...children), { do: command, what });
const heading = (text) =>
  tagged(element("h2", "", text), { key: `heading ${text.replace(/ \(.*/, "")}` });
const remark = (text) => element("p", "quiet", ...prose(text));

// Colours the element, and whatever is in it, as one of the team.
function painted(made, actor) {
  made.style.setProperty("--who", actor % 4 > 0 ? `var(--team-${actor % 4})` : "var(--accent)");
  return made;
}

// Words to look for, in any order. Case and spaces do not count, so `(1,1)` finds "(1, 1)".
class Search {
  constructor(text) {
    const squash = (part) => part.replace(/\s+/g, "");
    const terms = text
      .replace(/\([^()]*\)?|,\s+(?=-?\d)/g, squash)
      .split(/\s+/)
      .filter(Boolean);
    const escaped = (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`;
    const loosely = (term) =>
      term
        .match(/[\p{L}\d]+|./gu)
        .map((part) => part.replace(/./gu, escaped))
        .join("\\s*");
    const patterns = terms.map((term) => {
      // A number is found whole, so that 1 does not find 12.
      const [before, after] = [
        /^\d/.test(term) ? "(?<!\\d)" : "",
        /\d$/.test(term) ? "(?!\\d)" : "",
      ];
      return before + loosely(term) + after;
    });
    this.isBlank = !terms.length;
    this.each = patterns.map((pattern) => new RegExp(pattern, "iu"));
    this.any = new RegExp(`(${patterns.join("|")})`, "iu");
  }

  finds(text) {
    return this.each.every((pattern) => pattern.test(text));
  }
}

// The pieces of a sentence, with what was searched for marked, and no line broken inside "(x, y)".
function prose(text, search) {
  const odd = (pieces, wrap, rest) =>
    pieces.flatMap((piece, i) => (i % 2 ? wrap(piece) : piece ? rest(piece) : []));
  const unbroken = (part) =>
    odd(
      part.split(/(\(-?\d+, -?\d+\))/),
      (piece) => element("span", "place", piece),
      (piece) => piece,
    );
  if (!search || search.isBlank) return unbroken(text);
  return odd(text.split(search.any), (piece) => element("mark", "", ...unbroken(piece)), unbroken);
}

// Gives a parent these children, keeping those of its own that stand for the same thing.
// That is what keeps the focus, the scroll and a selection of text as the steps go by.
function morph(parent, fresh) {
  const keysOf = (nodes) => {
    const seen = new Map();
    return nodes.map((node) => {
      const name = `${node.nodeName} ${node.getAttribute?.("data-key") ?? ""}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return `${name} ${seen.get(name)}`;
    });
  };
  const own = [...parent.childNodes];
  if (!own.length) return parent.append(...fresh);
  const old = new Map(keysOf(own).map((key, at) => [key, own[at]]));
  const wanted = keysOf(fresh).map((key, at) =>
    old.has(key) ? updated(old.get(key), fresh[at]) : fresh[at],
  );
  const kept = new Set(wanted);
  own.forEach((node) => kept.has(node) || node.remove());
  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving one node down is cheaper than moving all the others up.
    if (node === next?.nextSibling) next = node;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function updated(node, fresh) {
  if (node === fresh || node.isEqualNode(fresh)) return node;
  if (!node.attributes) return fresh;
  for (const { name } of [...node.attributes])
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) assign(node, name, value);
  morph(node, [...fresh.childNodes]);
  return node;
}

const retext = (target, text) => target.textContent === text || (target.textContent = text);

// An element that is moved loses the focus, and one that goes leaves it to the panel.
function refill(panel, children) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  morph(panel, children);
  if (focused && focused !== document.activeElement)
    (focused.isConnected ? focused : panel).focus({ preventScroll: true });
}
