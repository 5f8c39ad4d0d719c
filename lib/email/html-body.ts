import { type Content, type Html, html } from '../http/html.ts';
import type { Brand } from '../links/brand.ts';
import type { Letter } from '../links/letter.ts';
import type { Room, Row } from '../links/shown.ts';

const FONT = "font:17px/1.5 system-ui,-apple-system,'Segoe UI',Arial,sans-serif";
const SOFT = 'color:#565e6e;font-size:15px';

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
<title>${title}</title>
</head>
<body style="margin:0;padding:24px 12px;background:#f3f4f7">
<table role="presentation" lang="${language}" dir="${direction}" align="center" width="100%" cellpadding="0" cellspacing="0" style="max-width:512px;table-layout:fixed;overflow-wrap:break-word;color:#191d26">
${masthead(brand)}
<tr><td style="${FONT};padding:24px 20px;background:#ffffff;border-top:5px solid ${brand.color};border-radius:12px">
<h1 style="margin:0 0 8px;font-size:26px;line-height:1.2">${title}</h1>
<p style="margin:0">${sentence}</p>
${rows.map(row)}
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

function row({ label, text }: Row): Html {
  const lines = text.split(/\r\n?|\n/).map((line, index) => html`${index > 0 && html`<br>`}${line}`);
  return html`<p style="margin:14px 0 0"><span style="${SOFT}">${label}</span><br><span dir="auto">${lines}</span></p>\n`;
}

// `ses:no-track` keeps the link's token out of SES's click tracking and its events.
function button({ url, label, caution }: NonNullable<Letter['link']>, { color, ink }: Brand): Html {
  return html`<table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="margin-top:24px;table-layout:fixed"><tr>
<td align="center" style="${FONT};background:${color};border:1px solid #858c9b;border-radius:8px"><a ses:no-track href="${url}" style="display:block;padding:13px;color:${ink};font-weight:600;text-decoration:none">${label}</a></td>
</tr></table>
<p style="margin:16px 0 0;${SOFT}">${caution}</p>`;
}
