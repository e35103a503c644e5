// The timeline and the sortable tables of heddle profile's page.
// Times are in nanoseconds.
"use strict";

const ROW = 22, AXIS = 22, LABELS = 150;
const COLOURS = {kernel: "#2f6fd0", copy: "#17845f", call: "#69737e",
	build: "#b0620c", range: "#8250c4", mark: "#8250c4"};
const data = JSON.parse(document.getElementById("data").textContent);
const canvas = document.getElementById("timeline");
const skip = document.getElementById("skip");
const all = data.events.map(([track, kind, start, end, name, detail]) =>
	({track, kind, start, end, name, detail}));
let events, tops, from, span, grabbed = null;

function duration(time) {
	const unit = time >= 1e9 ? 3 : time >= 1e6 ? 2 : time >= 1e3 ? 1 : 0;
	return +(time / 1000 ** unit).toPrecision(5) + " " +
		["ns", "\u00b5s", "ms", "s"][unit];
}

// A clock that starts with the device's work, and stands still during builds.
function busyClock() {
	const first = all.find(e => e.kind == "kernel" || e.kind == "copy");
	const gaps = [{start: 0, end: first ? first.start : 0}];
	for (const {kind, start, end} of all) {
		const last = gaps[gaps.length - 1];
		if (kind == "build" && start <= last.end)
			last.end = Math.max(last.end, end);
		else if (kind == "build")
			gaps.push({start, end});
	}
	return time => gaps.reduce((left, gap) =>
		left - Math.max(0, Math.min(time, gap.end) - gap.start), time);
}

// Events that overlap on a track go on rows of their own.
function arrange() {
	const clock = skip.checked ? busyClock() : time => time;
	const rows = data.tracks.map(() => [0]);
	events = all.filter(e => !skip.checked || e.kind != "build")
		.map(e => ({...e, left: clock(e.start), right: clock(e.end)}))
		.filter(e => e.right > 0);
	for (const event of events) {
		const ends = rows[event.track];
		const free = ends.findIndex(end => end <= event.left);
		event.row = free < 0 ? ends.length : free;
		ends[event.row] = event.right;
	}
	tops = [AXIS];
	for (const ends of rows)
		tops.push(tops[tops.length - 1] + ends.length * ROW + 4);
	from = 0;
	span = events.reduce((most, e) => Math.max(most, e.right), 1);
	draw();
}

const scale = () => (canvas.clientWidth - LABELS) / span;
const xOf = time => LABELS + (time - from) * scale();
const yOf = event => tops[event.track] + event.row * ROW + 3;

function drawAxis(pen, colour) {
	const rough = 110 / scale(), power = 10 ** Math.floor(Math.log10(rough));
	const step = power * [1, 2, 5, 10].find(n => n * power >= rough);
	pen.fillStyle = colour;
	for (let n = Math.max(0, Math.ceil(from / step)); n * step < from + span; n++) {
		pen.fillRect(xOf(n * step), 4, 1, AXIS - 4);
		pen.fillText(duration(n * step), xOf(n * step) + 4, AXIS / 2);
	}
}

function drawEvent(pen, event) {
	const left = Math.max(xOf(event.left), LABELS);
	const right = Math.min(xOf(event.right), canvas.clientWidth);
	if (right < left)
		return;
	pen.fillStyle = COLOURS[event.kind];
	pen.fillRect(left, yOf(event), Math.max(right - left - 1, 1), ROW - 2);
	pen.fillStyle = "#fff";
	if (right - left > 30)
		pen.fillText(event.name.slice(0, (right - left - 8) / 7.3),
			left + 4, yOf(event) + ROW / 2 - 1);
}

function draw() {
	const style = getComputedStyle(document.body);
	const height = tops[tops.length - 1] + 1, pen = canvas.getContext("2d");
	canvas.style.height = height + "px";
	canvas.width = canvas.clientWidth * devicePixelRatio;
	canvas.height = height * devicePixelRatio;
	pen.scale(devicePixelRatio, devicePixelRatio);
	pen.font = "12px monospace";
	pen.textBaseline = "middle";
	pen.fillStyle = style.getPropertyValue("--rule");
	for (const top of tops)
		pen.fillRect(0, top, canvas.clientWidth, 1);
	pen.fillStyle = style.color;
	data.tracks.forEach((name, i) =>
		pen.fillText(name, 0, tops[i] + ROW / 2 + 2, LABELS - 8));
	drawAxis(pen, style.getPropertyValue("--faint"));
	for (const event of events)
		drawEvent(pen, event);
}

function describe({offsetX: x, offsetY: y}) {
	const event = events.find(e => y >= yOf(e) && y < yOf(e) + ROW &&
		x >= xOf(e.left) - 1 && x <= xOf(e.right) + 2);
	document.getElementById("event").textContent = event ?
		[event.kind + " " + event.name, duration(event.right - event.left),
			event.detail].filter(Boolean).join(" \u00b7 ") : "";
}

canvas.addEventListener("wheel", turn => {
	const at = from + (turn.offsetX - LABELS) / scale();
	const factor = Math.max(turn.deltaY > 0 ? 1.25 : 0.8, 100 / span);
	turn.preventDefault();
	from = at - (at - from) * factor;
	span *= factor;
	draw();
}, {passive: false});
canvas.addEventListener("pointerdown", press => {
	grabbed = press.offsetX;
	canvas.setPointerCapture(press.pointerId);
});
canvas.addEventListener("lostpointercapture", () => grabbed = null);
canvas.addEventListener("pointermove", move => {
	if (grabbed !== null) {
		from -= (move.offsetX - grabbed) / scale();
		grabbed = move.offsetX;
		draw();
	}
	describe(move);
});
canvas.addEventListener("dblclick", arrange);
skip.addEventListener("change", arrange);
addEventListener("resize", draw);
arrange();

// A cell such as "1,234", "~2.5ms" or "40%" as a number; other text as it is.
function sortKey(cell) {
	const units = {ns: 1e-9, us: 1e-6, ms: 1e-3};
	const match = /^~?([0-9][0-9,.]*)([mun]?s|%)?$/.exec(cell.textContent);
	return match ? match[1].replaceAll(",", "") * (units[match[2]] ?? 1) :
		cell.textContent;
}

function sortBy(heading) {
	const [head, ...rows] = heading.closest("table").rows;
	const sign = heading.ariaSort == "descending" ? 1 : -1;
	const key = row => sortKey(row.cells[heading.cellIndex]);
	for (const cell of head.cells)
		cell.ariaSort = null;
	heading.ariaSort = sign > 0 ? "ascending" : "descending";
	rows.sort((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))));
	head.after(...rows);
}

for (const heading of document.querySelectorAll(".sortable th")) {
	heading.tabIndex = 0;
	heading.addEventListener("click", () => sortBy(heading));
	heading.addEventListener("keydown", press => {
		if (press.key == "Enter")
			sortBy(heading);
	});
}
