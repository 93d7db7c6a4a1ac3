'use strict';

// The only makers of elements. Content is always appended as text or nodes, never parsed.

/**
 * @template {Element} T
 * @param {T} element
 * @param {Content[]} content
 */
function fill(element, ...content) {
  const children = content.filter((item) => typeof item === 'string' || item instanceof Node);
  element.replaceChildren(...children);
  return element;
}

/**
 * Like fill(), but keeps each child that looks as it should, which saves laying it out again.
 * @param {HTMLElement} element
 * @param {(HTMLElement | false | undefined)[]} content
 */
function update(element, ...content) {
  const wanted = content.filter((item) => item instanceof HTMLElement);
  const present = /** @type {HTMLElement[]} */ ([...element.children]);
  wanted.forEach((child, index) => {
    if (index >= present.length) element.append(child);
    else if (present[index].isEqualNode(child)) present[index].onclick = child.onclick;
    else present[index].replaceWith(child);
  });
  for (const child of present.slice(wanted.length)) child.remove();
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

module.exports = { fill, update, h, button, svg, panel };
