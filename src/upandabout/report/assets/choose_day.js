// Choosing a day copies its words into place and slides each chart's drawing along to it.
const calendar = document.getElementById("calendar");
const days = [...document.getElementsByName("day")];
const chosenNumber = () => days.findIndex((day) => day.checked);

function choose(wanted) {
  const number = Math.max(0, Math.min(days.length - 1, wanted));
  const day = days[number];
  day.checked = true;

  const words = document.getElementById(`day-${number}`).cloneNode(true);
  document.getElementById("chosen-title")?.replaceChildren(words.querySelector("h3").textContent);
  document.getElementById("chosen-findings")?.replaceChildren(...words.querySelectorAll(".findings"));
  document.getElementById("chosen-words").replaceChildren(...words.childNodes);

  const weekday = Number(day.dataset.weekday);
  const shifts = { day: -number, weekday: -weekday, week: weekday - number, "place-in-week": weekday };
  for (const drawing of document.querySelectorAll("[data-follows]")) {
    drawing.setAttribute("x", shifts[drawing.dataset.follows]);
  }

  // Not scrollIntoView, which would also move the page away from the buttons being pressed.
  const month = day.closest(".month").getBoundingClientRect();
  const view = calendar.getBoundingClientRect();
  calendar.scrollLeft += Math.min(0, month.left - view.left) + Math.max(0, month.right - view.right);
  return day;
}

if (calendar) {
  for (const day of days) day.disabled = false;
  for (const control of document.querySelectorAll(".needs-script")) control.hidden = false;
  new ResizeObserver(() => {
    document.getElementById("month-buttons").hidden = calendar.scrollWidth <= calendar.clientWidth + 1;
  }).observe(calendar);

  calendar.addEventListener("change", () => choose(chosenNumber()));
  calendar.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, Home: -Infinity, End: Infinity };
    if (event.key in steps && !event.altKey && !event.metaKey) {
      event.preventDefault();
      choose(chosenNumber() + steps[event.key]).focus();
    }
  });
  for (const button of document.querySelectorAll("[data-days]")) {
    button.addEventListener("click", () => choose(chosenNumber() + Number(button.dataset.days)));
  }
  // Without a script, these lead to the day in words.
  for (const link of document.querySelectorAll("[data-chooses]")) {
    link.href = "#chosen-day";
    link.addEventListener("click", () => choose(Number(link.dataset.chooses)));
  }
  for (const button of document.querySelectorAll("[data-months]")) {
    button.addEventListener("click", () => calendar.scrollBy(button.dataset.months * calendar.clientWidth, 0));
  }
}
