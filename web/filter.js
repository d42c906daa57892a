// Hides what does not match the search box or the pressed button. A page works without it.
for (const filter of document.querySelectorAll(".filter")) {
  const search = filter.querySelector("input");
  const buttons = [...filter.querySelectorAll("button")];
  const items = [...document.querySelectorAll("[data-status]")].map((element) => ({
    element,
    name: element.querySelector(".name").textContent.toLowerCase(),
  }));
  const sections = [...document.querySelectorAll("section")];
  let status = "";

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isFiltered = words.length > 0 || status !== "";
    const shown = items.filter(({ element, name }) => {
      const fits = !status || element.dataset.status === status;
      element.hidden = !(fits && words.every((word) => name.includes(word)));
      return !element.hidden;
    });
    for (const section of sections) {
      section.hidden = isFiltered && !section.querySelector("[data-status]:not([hidden])");
    }
    for (const button of buttons) button.ariaPressed = button.value === status;
    filter.querySelector("output").value = isFiltered ? `${shown.length} of ${items.length}` : "";
  };

  search.addEventListener("input", apply);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      status = status === button.value ? "" : button.value;
      apply();
    });
  }
  filter.hidden = false;
}
