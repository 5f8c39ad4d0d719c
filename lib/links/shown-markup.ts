import { type Content, html } from '../http/html.ts';
import type { Entry, Shown } from './shown.ts';

/** For a page's style sheet, which sets `--soft`, `--line` and `--page`. */
export const SHOWN_STYLE = `
dl { margin: 0 0 1rem }
dt { margin-top: .75rem; color: var(--soft); font-size: .9375rem }
dd { margin: 0 }
dd bdi { white-space: pre-wrap }
dd i { color: var(--soft) }
dd dl { margin: .25rem 0; padding-inline-start: .625rem; border-inline-start: 2px solid var(--line) }
dd dt { margin-top: .25rem }
dd ol { margin: 0; padding-inline-start: 2em }
dd li > dl { margin-bottom: .75rem }
dd pre { margin: .25rem 0 0; padding: .5rem; border-radius: .375rem; background: var(--page); font-size: .875rem; white-space: pre-wrap; word-break: break-all }`;

export function rowList(entries: readonly Entry[]): Content {
  const items = entries.map(({ label, value }) => html`<dt>${label}</dt><dd>${valueMarkup(value)}</dd>`);
  return entries.length > 0 && html`<dl>${items}</dl>`;
}

function valueMarkup(value: Shown): Content {
  switch (value.kind) {
    case 'text':
      return html`<bdi>${value.text}</bdi>`;
    case 'absent':
      return html`<i>${value.text}</i>`;
    case 'json':
      return html`<pre dir="ltr" translate="no">${value.text}</pre>`;
    case 'list':
      return html`<ol>${value.items.map((item) => html`<li>${valueMarkup(item)}</li>`)}</ol>`;
    case 'group':
      return rowList(value.entries);
  }
}
