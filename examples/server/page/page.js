'use strict';

async function ask(path, method) {
  const response = await fetch(path, { method });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

function listItem(text) {
  return Object.assign(document.createElement('li'), { textContent: text });
}

function card({ title, why, code }, index) {
  const section = document.querySelector('#ordering').content.cloneNode(true);
  const [heading, source, button, list, note] = section.querySelectorAll('h2, pre, button, ol, p');
  heading.textContent = title;
  source.textContent = code;
  button.ariaLabel = `Run: ${title}`;
  button.addEventListener('click', async () => {
    try {
      list.replaceChildren(...(await ask(`orderings/${index}`, 'POST')).map(listItem));
      note.textContent = why;
    } catch (error) {
      list.replaceChildren();
      note.textContent = `The server did not answer (${error.message}). Is it still running?`;
    }
  });
  return section;
}

ask('orderings', 'GET').then((orderings) => {
  document.querySelector('#orderings').append(...orderings.map(card));
});
