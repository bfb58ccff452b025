// Lines that unfold in place. A line is {key, text, lead?, kind?, sign?, formulas?, step?, place?,
// open?, below?}, where `below` gives the lines under it. They are built when opened, so only what
// is read costs anything.

class Outline {
  constructor(run) {
    this.run = run;
    // What the reader has opened or closed, by the path of keys down to it. It outlasts a step.
    this.choices = new Map();
    this.scrolled = new WeakSet();
  }

  isOpen(path, byDefault = false) {
    return this.choices.get(path) ?? byDefault;
  }

  list(lines, above = "") {
    return tagged(
      element("ul", "outline", ...lines.map((line) => this.item(line, `${above}/${line.key}`))),
      { key: above || lines[0]?.key },
    );
  }

  item(line, path) {
    const isOpen = Boolean(line.below) && this.isOpen(path, line.open);
    const source = line.step === undefined && line.place && this.run.source(line.place);
    const showsSource = source && this.isOpen(`${path} source`);
    const cited = line.step === undefined ? line.place : `step ${line.step}`;
    const link =
      line.step === undefined ? source && ["source", `${path} source`] : ["jump", line.step];
    const words = [
      element("span", "sign", line.sign ?? ""),
      element(
        "span",
        "words",
        ...(line.lead ? [element("b", "", ...prose(line.lead))] : []),
        ...prose(line.text),
      ),
    ];
    const margin = !cited
      ? []
      : [
          link && line.below
            ? button("margin linked", ...link, cited)
            : element("span", link ? "margin linked" : "margin", cited),
        ];
    let row;
    if (line.below) row = element("div", "line", button("fold", "fold", path, ...words), ...margin);
    else if (link) row = button("line", ...link, ...words, ...margin);
    else row = Object.assign(element("div", "line", ...words, ...margin), { tabIndex: -1 });
    if (line.below) row.firstChild.setAttribute("aria-expanded", isOpen);
    if (source) (line.below ? margin[0] : row).setAttribute("aria-expanded", showsSource);
    tagged(row, { formulas: line.formulas?.join("\n") });
    const parts = [
      ...(showsSource ? [this.listing(source, line.place)] : []),
      ...(isOpen ? [this.list(line.below(), path)] : []),
    ];
    return tagged(element("li", line.kind, row, ...parts), { key: line.key, belief: line.belief });
  }

  listing({ lines, line }, citation) {
    const rows = lines().map(([number, text]) =>
      tagged(element("div", number === line ? "cited" : "", text || " "), { number }),
    );
    return Object.assign(element("div", "source", ...rows), {
      tabIndex: 0,
      ariaLabel: `The source, at ${citation}`,
    });
  }

  // Each listing starts at its cited line, and is then left to the reader.
  scrollSources(within) {
    for (const cited of within.querySelectorAll(".cited")) {
      const listing = cited.parentNode;
      if (this.scrolled.has(listing) || !listing.clientHeight) continue;
      listing.scrollTop = cited.offsetTop - listing.clientHeight / 3;
      this.scrolled.add(listing);
    }
  }

  // The lines of an answer as the terminal prints it, nested by their indents, with citations set
  // aside.
  parsed(texts) {
    const top = { indent: -1, lines: [] };
    const stack = [top];
    for (const raw of texts) {
      const [, space, dash, rest] = /^((?: {2})*)(- )?(.*)$/s.exec(raw);
      const indent = space.length + (dash ? 2 : 0);
      while (stack.at(-1).indent >= indent) stack.pop();
      const [whole, inline, aside, step] =
        / \(([^\s()]+:\d+)\)| {2,}(?:(\S+:\d+)|step (\d+))$/.exec(rest) ?? [""];
      const text = rest.replace(whole, "");
      const isTable = /\S {3}/.test(text);
      const line = {
        key: text,
        text: isTable ? text : text.trim(),
        kind: isTable ? "table" : "",
        place: inline ?? aside,
        step,
        indent,
        lines: [],
      };
      const parent = stack.at(-1);
      parent.lines.push(line);
      Object.assign(parent, { below: () => parent.lines, open: parent.lines.length <= MOST_LINES });
      stack.push(line);
    }
    return top.lines;
  }
}
