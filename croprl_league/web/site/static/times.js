const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const RELATIVE = new Intl.RelativeTimeFormat("en");
const FULL = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

function relative(moment) {
  const seconds = (moment - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (!unit) return seconds > 5 ? "in under a minute" : "just now";
  return RELATIVE.format(Math.trunc(seconds / size), unit);
}

export function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    time.title = FULL.format(moment);
    time.textContent = time.dataset.style === "full" ? time.title : relative(moment);
  }
  for (const field of root.querySelectorAll('input[data-seconds]:not([data-seconds=""])')) {
    const moment = new Date(1000 * field.dataset.seconds);
    field.defaultValue = new Date(moment - 60_000 * moment.getTimezoneOffset()).toISOString().slice(0, 16);
  }
}
