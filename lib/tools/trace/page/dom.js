'use strict';

// The only makers of elements. Content is always appended as text or nodes, never parsed.

/**
 * @template {Element} T
 * @param {T} element
 * @param {Content[]} content
 */
function fill(element, ...content) {
  const children = content.filter((item) => typeof item === 'string' || item instanceof Node);
  element.replaceChildren(...children.filter((child) => child !== ''));
  return element;
}

/**
 * Like fill(), but changes each child in place, which keeps its focus and often its layout.
 * @param {HTMLElement} element
 * @param {(HTMLElement | false | undefined)[]} content
 */
function update(element, ...content) {
  const wanted = content.filter((item) => item instanceof HTMLElement);
  const present = /** @type {HTMLElement[]} */ ([...element.children]);
  const hadFocus = element.contains(document.activeElement);
  wanted.forEach((child, index) => {
    const old = present[index];
    if (old?.tagName !== child.tagName) {
      if (old) old.replaceWith(child);
      else element.append(child);
      return;
    }
    old.onclick = child.onclick;
    if (old.isEqualNode(child)) return;
    old.className = child.className;
    if (old.title !== child.title) old.title = child.title;
    old.replaceChildren(...child.childNodes);
  });
  for (const child of present.slice(wanted.length)) child.remove();
  if (hadFocus && !element.contains(document.activeElement)) {
    /** @type {HTMLElement} */ (element.querySelector('button, a'))?.focus({ preventScroll: true });
  }
}

/**
 * @param {string} selector A tag and its classes: 'div.panel.wide'.
 * @param {Content[]} content
 */
function h(selector, ...content) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.className = classes.join(' ');
  return fill(element, ...content);
}

/**
 * @param {string} selector
 * @param {string} title
 * @param {() => void} onClick
 * @param {Content[]} content
 * @returns {HTMLElement}
 */
function button(selector, title, onClick, ...content) {
  return Object.assign(h(`button${selector}`, ...content), { title, onclick: onClick });
}

/**
 * A button cannot flow within a line.
 * @param {string} selector
 * @param {string} title
 * @param {() => void} onClick
 * @param {Content[]} content
 * @returns {HTMLElement}
 */
function link(selector, title, onClick, ...content) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    onClick();
  };
  return Object.assign(h(`a${selector}`, ...content),
    { title, onclick, href: '', draggable: false });
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
function svg(tag, attributes, ...content) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return fill(element, ...content);
}

/**
 * @param {string} name Its class.
 * @param {Content} title
 * @param {Content[]} content
 */
function panel(name, title, ...content) {
  return h(`section.panel.${name}`, h('h2', title), ...content);
}

module.exports = { fill, update, h, button, link, svg, panel };
