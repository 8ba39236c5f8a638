// Only the browser knows how wide a name is in its script, so it is the browser that points out those cut short.
await document.fonts.ready;
const names = [...document.querySelectorAll(".panel .names > *")];
const lines = new Set(names.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.closest(".line")));
for (const line of lines) line.classList.add("clipped");
const notice = document.getElementById("clipped");
notice.hidden = !lines.size;
notice.append([...lines].map((line) => line.firstElementChild.textContent).join(", "));
