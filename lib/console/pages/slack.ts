import type { ChoiceView } from '../../choice/views/branch-view.ts';
import { html } from '../../http/html.ts';
import type { CaughtSlackMessage } from '../../local/caught-slack.ts';
import { flowPath, SLACK } from '../paths.ts';
import { layout } from './layout.ts';
import { timeTag } from './parts.ts';

const REFRESH_SECONDS = 2;
const MAX_SHOWN = 100;

export function slackPage(messages: readonly CaughtSlackMessage[], choices: readonly ChoiceView[]): Response {
  const cards = messages
    .slice(-MAX_SHOWN)
    .toReversed()
    .map(({ id, to, sentAt, text, buttons, asides }) => {
      const controls = buttons.map(({ label, channel, url }) =>
        url
          ? html`<a class="button" href="${url}">${label}</a>`
          : html`<button class="button" name="button" value="${channel}">${label}</button>`,
      );
      return html`<section class="card" data-key="${id}"><p class="soft">To <bdi>${to}</bdi>, ${timeTag(sentAt)}</p>
${[text, ...asides].map((each) => html`<p class="data" dir="auto">${each}</p>`)}
<form method="post" action="${flowPath({ choice: SLACK, id })}"><p class="actions">${controls}</p></form></section>`;
    });
  return layout(
    { title: 'Slack', choices, refreshSeconds: REFRESH_SECONDS },
    html`<div class="title"><h1>Slack</h1></div>
<p class="soft">The latest messages of steps, newest first. None reached Slack. A press here counts as one there.</p>
${cards.length > 0 ? cards : html`<p class="empty">No messages yet.</p>`}`,
  );
}
