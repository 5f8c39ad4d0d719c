import type { RoundStory } from '../../client/rounds.ts';
import { storyLines } from '../../client/wording/story.ts';
import { type Content, html } from '../../http/html.ts';
import { timeTag } from './parts.ts';

const MAX_LINES = 20;

/** The latest rounds at a glance, above the section that each has. Nothing for a single round. */
export function storyCard(rounds: readonly RoundStory[]): Content {
  const lines = storyLines(rounds).slice(-MAX_LINES);
  const rows = lines.map(
    ({ round, asked, answer, at, changes }) => html`<tr data-key="${round}">
<th scope="row"><a href="#round-${round}">${round}</a></th>
<td>${changes.map((change) => html`<p class="data"><bdi>${change}</bdi></p>`)}${asked && html`<p class="soft">Asked <bdi>${asked}</bdi></p>`}<b><bdi>${answer}</bdi></b> ${at && html`<small>${timeTag(at)}</small>`}</td></tr>`,
  );
  return (
    lines.length > 1 &&
    html`<section class="card story" data-key="story"><h2>The story so far</h2>
<table class="rows"><thead><tr><th scope="col">Round</th><th scope="col">What changed, and the answer</th></tr></thead><tbody>${rows}</tbody></table></section>`
  );
}
