import { type Content, Html, html } from '../http/html.ts';
import type { Brand } from '../links/brand.ts';
import type { Letter } from '../links/letter.ts';
import type { Entry, Room, Shown } from '../links/shown.ts';

const FONT = "font:17px/1.5 system-ui,-apple-system,'Segoe UI',Arial,sans-serif";
const SOFT = 'color:#565e6e;font-size:15px';
const LINE = '#858c9b';

// A program that drops this sheet keeps the light colours, or inverts them by itself.
const DARK = new Html(`@media (prefers-color-scheme: dark) {
body, .page, pre { background: #11141a !important; color: #eceef3 !important }
.card { background: #1c2029 !important }
.soft { color: #aab1c0 !important }
img { background: #ffffff; border-radius: 6px }
}`);

/** In bytes of HTML. Gmail cuts a mail off at about 100 kB, and the button comes last. */
export const MAIL_ROOM: Room = {
  perRow: 40_000,
  inAll: 60_000,
  sizeOf: (shown) => Buffer.byteLength(row(shown).markup),
};

/** The page's look, in the tables and inline styles that mail programs keep. */
export function htmlBody({ title, sentence, rows, link, brand, language, direction }: Letter): string {
  return html`<!doctype html>
<html lang="${language}" dir="${direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<style>${DARK}</style>
</head>
<body style="margin:0;padding:24px 12px;background:#f3f4f7">
<table class="page" role="presentation" lang="${language}" dir="${direction}" align="center" width="100%" cellpadding="0" cellspacing="0" style="max-width:512px;table-layout:fixed;overflow-wrap:break-word;color:#191d26">
${masthead(brand)}
<tr><td class="card" style="${FONT};padding:24px 20px;background:#ffffff;border-top:5px solid ${brand.color};border-radius:12px">
<h1 style="margin:0 0 8px;font-size:24px;line-height:1.2;hyphens:auto">${title}</h1>
<p style="margin:0"><span dir="auto">${sentence}</span></p>
${rows.map((entry) => row(entry))}
${link && button(link, brand)}
</td></tr>
</table>
</body>
</html>
`.markup;
}

function masthead({ name, logo }: Brand): Content {
  // Many mail programs show a data: URL as a broken image.
  const image =
    /^https:/i.test(logo ?? '') &&
    html`<img src="${logo}" alt="" height="40" style="max-width:60%;object-fit:contain;vertical-align:middle">&nbsp; `;
  return (
    (name || image) &&
    html`<tr><td style="${FONT};padding-bottom:16px;font-weight:600">${image}${name}</td></tr>`
  );
}

function row({ label, value }: Entry, gap: number = 14): Html {
  return html`<div class="soft" style="margin-top:${gap}px;${SOFT}">${label}</div>${valueMarkup(value)}\n`;
}

function valueMarkup(value: Shown): Html {
  switch (value.kind) {
    case 'text': {
      const lines = value.text.split('\n').map((line, index) => html`${index > 0 && html`<br>`}${line}`);
      return html`<div><span dir="auto">${lines}</span></div>`;
    }
    case 'absent':
      return html`<div class="soft" style="${SOFT}"><i>${value.text}</i></div>`;
    case 'json':
      return html`<pre dir="ltr" style="margin:4px 0 0;padding:8px;background:#f3f4f7;font-size:14px;white-space:pre-wrap;word-break:break-all">${value.text}</pre>`;
    case 'list':
      return html`<ol style="margin-top:0;margin-bottom:0;padding-inline-start:2em">${value.items.map((item) => html`<li>${valueMarkup(item)}</li>`)}</ol>`;
    case 'group':
      // The margin shows the nesting where a program knows no logical properties.
      return html`<div style="margin:4px 0 8px 6px;padding-inline-start:8px;border-inline-start:2px solid ${LINE}">${value.entries.map((entry) => row(entry, 2))}</div>`;
  }
}

// Outlook on Windows ignores a link's padding, so it is given the cell's.
// `ses:no-track` keeps the link's token out of SES's click tracking and its events.
function button({ url, label, caution }: NonNullable<Letter['link']>, { color, ink }: Brand): Html {
  return html`<table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="margin-top:24px;table-layout:fixed"><tr>
<td align="center" bgcolor="${color}" style="${FONT};mso-padding-alt:13px;background:${color};border:1px solid ${LINE};border-radius:8px"><a ses:no-track href="${url}" style="display:block;padding:13px;mso-padding-alt:0;color:${ink};font-weight:600;text-decoration:none">${label}</a></td>
</tr></table>
<p class="soft" style="margin:16px 0 0;${SOFT}">${caution}</p>`;
}
