// Only the browser knows how wide a name is in its script, so it is the browser that points out those cut short.
await document.fonts.ready;
const names = [...document.querySelectorAll(".panel .names strong")];
const HALF_A_LINE = 10; // pixels: a tall script overhangs its line by less
const cut = names.filter((name) => name.scrollHeight > name.clientHeight + HALF_A_LINE);
const lines = cut.map((name) => name.closest(".line"));
for (const line of lines) line.classList.add("clipped");
const notice = document.getElementById("clipped");
notice.hidden = !lines.length;
notice.append(lines.map((line) => line.firstElementChild.textContent).join(", "));
