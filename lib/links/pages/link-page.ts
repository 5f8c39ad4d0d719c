import type { Typed } from '../../forms/read-form.ts';
import { type Content, html } from '../../http/html.ts';
import type { HttpResponse } from '../../http/response.ts';
import { labelOf } from '../answers.ts';
import type { LinkView } from '../link-view.ts';
import { textRow } from '../shown.ts';
import { rowList } from '../shown-markup.ts';
import type { Wording } from '../wording.ts';
import { answerForms } from './answer-forms.ts';
import type { Draft } from './controls.ts';
import { layout } from './layout.ts';

const MAX_FIELDS_RETURNED = 100;

export function linkPage(wording: Wording, status: number, view: LinkView, draft?: Draft): HttpResponse {
  const { words } = wording;
  const { state, heading, messages, details, reference, response, answers, returnUrl } = view;
  const isOpen = state === 'open';
  const facts = [
    ...details,
    ...(reference ? [textRow(words.reference, reference)] : []),
    ...(isOpen ? [textRow(words.deadline, wording.time(Date.parse(view.deadline)))] : []),
  ];
  const refilled = answers.find(({ channel }) => channel === draft?.channel)?.fields ?? [];
  const unplaced = [...(draft?.typed ?? [])].filter(
    ([name]) => !refilled.some((field) => field.name === name),
  );
  const given = response?.details ?? [];
  const content = html`${draft && html`<p role="alert"><strong>${view.alert}</strong> ${isOpen && draft.cause}</p>`}
${messages.map((message) => html`<p>${message}</p>`)}
${rowList(facts)}
${given.length > 0 && html`<section><h2>${response?.label}</h2>${rowList(given)}</section>`}
${answerForms(answers, wording, draft)}
${sentBack(new Map(unplaced), wording)}
${!isOpen && returnUrl && html`<p><a href="${returnUrl}">${words.return}</a></p>`}`;
  return layout(wording, status, heading, content);
}

export function troublePage(
  wording: Wording,
  trouble: 'invalid' | 'replaced' | 'unavailable',
  typed: Typed = new Map(),
): HttpResponse {
  const { words } = wording;
  // Anyone can post to a link that is not valid, and must not get their text shown under the brand.
  const content = html`<p>${words[trouble]}</p>${trouble !== 'invalid' && sentBack(typed, wording)}`;
  return layout(wording, trouble === 'unavailable' ? 503 : 404, words[`${trouble}Title`], content);
}

/** For a form that is too large to send back, and so is refused without a read. */
export function oversizedPage(wording: Wording): HttpResponse {
  const { title, words } = wording;
  return layout(wording, 413, title, html`<p role="alert">${words.refused} ${words.tooLong}</p>`);
}

/** Text that no control on this page holds, for the person to copy. */
function sentBack(typed: Typed, wording: Wording): Content {
  const rows = [...typed]
    .slice(0, MAX_FIELDS_RETURNED)
    .map(([name, texts]) => textRow(labelOf({ name }, wording), texts.join('\n')));
  return rows.length > 0 && html`<section><h2>${wording.words.sent}</h2>${rowList(rows)}</section>`;
}
