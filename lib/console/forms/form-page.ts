import { type Content, type Html, html } from '../../http/html.ts';
import { type Draft, fieldsMarkup } from '../../links/pages/controls.ts';
import type { Notice } from '../notices.ts';
import { erasureTerms } from '../pages/absent.ts';
import { flowLink } from '../pages/flow-parts.ts';
import { layout } from '../pages/layout.ts';
import { badge, banner, tab, timeTag } from '../pages/parts.ts';
import { choicePath, flowPath } from '../paths.ts';
import { ERASE } from './actions.ts';
import { WORDING } from './fields.ts';
import { type Form, formPath, type Way } from './form.ts';

/** A form that was submitted and not carried out. */
interface Setback extends Draft {
  readonly status: number;
  readonly notice: Notice;
}

const WAYS: Readonly<Record<Way, string>> = { kept: 'As before', fields: 'Fields', json: 'JSON' };

/** A form has a page of its own, which never refreshes. */
export function formPage(form: Form, setback?: Setback): Response {
  const { action, choice, basis, channel, ways, way, fields } = form;
  const { flow, choices, channels } = basis;
  const channelTabs = channels.map((name) => tab(name, formPath(form, { channel: name }), name === channel));
  const wayTabs = ways.map((as) => tab(WAYS[as], formPath(form, { as }), as === way));
  return layout(
    { title: action.label, choice, choices, status: setback?.status },
    html`<section class="card narrow">
<h1>${action.label}</h1>
${standing(form)}
<p>${action.meaning}${action.isFinal && html` <b>This cannot be undone.</b>`}</p>
${setback && banner(setback.notice)}
${staleWarning(form)}
${flow && action === ERASE && erasureTerms(flow)}
${channel && picker('Channel', channelTabs)}
${ways.length > 1 && picker(action.data === 'input' ? 'Input' : 'Payload', wayTabs)}
<form method="post" action="${formPath(form)}" autocapitalize="off" spellcheck="false" novalidate>
${fieldsMarkup(fields, 'field', WORDING, setback)}
<p class="actions"><button class="primary ${action.isFinal && 'bad'}">${action.label}</button><a class="button" href="${flow ? flowPath(flow) : choicePath(choice)}">Back</a></p>
</form></section>`,
  );
}

function standing({ basis: { flow } }: Form): Content {
  if (!flow) return undefined;
  const { status, round, repeat, deadline } = flow;
  return html`<p class="soft">${flowLink(flow)} ${badge(status)}${(repeat || round > 1) && ` in round ${round}`}${status === 'waiting' && html` until ${timeTag(deadline)}`}</p>`;
}

function staleWarning(form: Form): Content {
  const { flow } = form.basis;
  const { round } = form.query;
  if (!flow || round === String(flow.round)) return undefined;
  const fresh = formPath(form, { round: String(flow.round), eventId: undefined });
  return html`<div class="notice warn"><strong>This form is for round ${round}</strong>
<p>The flow is in round ${flow.round}, on which this form cannot act. <a href="${fresh}">Open one for round ${flow.round}</a></p></div>`;
}

function picker(label: string, tabs: Content): Html {
  return html`<div class="picker"><b>${label}</b><nav aria-label="${label}">${tabs}</nav></div>`;
}
