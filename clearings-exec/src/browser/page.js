// What a journey does inside the page. Each function gives its result, or a clause under `notYet`
// that says what keeps it from that. Steps reach these only as arguments, never as code.
/* global CSS, CSSStyleSheet, HTMLSelectElement, document, innerHeight, innerWidth, location, requestAnimationFrame */
({
  /** @param {string} id */
  find(id) {
    return document.getElementById(id) ?? document.querySelector(`[data-testid="${CSS.escape(id)}"]`);
  },

  view() {
    const fields = [...document.querySelectorAll("input:not([type=password], [type=hidden]), textarea")];
    const values = fields.map((field) => /** @type {HTMLInputElement} */ (field).value.toWellFormed());
    return { url: location.href, text: (document.body?.innerText ?? "").toWellFormed(), values };
  },

  /** @param {HTMLInputElement} element */
  read(element) {
    if (!element.checkVisibility({ visibilityProperty: true })) return { notYet: "is not visible" };
    return { text: (element.innerText ?? "").toWellFormed(), value: element.value?.toString().toWellFormed() };
  },

  /**
   * Where a click would land on the element.
   * @param {HTMLInputElement} element
   */
  aim(element) {
    if (!element.checkVisibility({ visibilityProperty: true })) return { notYet: "is not visible" };
    if (element.matches(":disabled, [aria-disabled=true]")) return { notYet: "is disabled" };
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    for (const part of [element, ...(element.labels ?? [])]) {
      for (const { left, top, right, bottom } of part.getClientRects()) {
        const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
        const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
        const root = /** @type {Document} */ (part.getRootNode());
        if (part.contains(root.elementFromPoint(x, y))) return { x, y };
      }
    }
    return { notYet: "is covered by something else" };
  },

  /**
   * @param {HTMLInputElement} element
   * @param {string} value
   */
  fill(element, value) {
    const aim = this.aim(element);
    if (aim.notYet) return aim;
    if (element.readOnly) return { notYet: "is read-only" };
    element.focus();
    if (element.matches("[type=checkbox], [type=radio]")) {
      if (String(element.checked) !== value) element.click();
      return String(element.checked) === value ? {} : { notYet: "takes true or false" };
    }
    if (element instanceof HTMLSelectElement) {
      const option = [...element.options].find((it) => !it.disabled && (it.value === value || it.label === value));
      if (!option) return { notYet: "has no such option" };
      option.selected = true;
    } else if (element.matches("input, textarea")) {
      // Frameworks put a setter of their own on the element, and then miss the change.
      Reflect.set(Object.getPrototypeOf(element), "value", value, element);
      if (value && !element.value) return { notYet: "does not take that value" };
    } else if (element.isContentEditable) {
      element.textContent = value;
    } else {
      return { notYet: "takes no input" };
    }
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return {};
  },

  /** Waits until what has been set off is drawn. */
  async drawn() {
    await document.fonts.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return {};
  },

  /** Takes out what would differ between two pictures of one state. */
  holdStill() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { caret-color: transparent !important }");
    document.adoptedStyleSheets.push(sheet);
    for (const animation of document.getAnimations()) {
      if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
      else animation.finish();
    }
    return this.drawn();
  },
});
