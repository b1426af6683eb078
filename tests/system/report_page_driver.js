// Appended to a page of `npb report` by reporting_test.cpp. It operates the table of runs, and
// replaces the page by the hosts that were visible after each action.
{
  const section = document.getElementById("runs-table");
  const findHeading = (text) =>
    [...section.querySelectorAll("th")].find((heading) => heading.textContent === text);
  const lines = [];
  const recordHosts = (action) => {
    const rows = [...section.querySelectorAll("tbody tr")];
    const hosts = rows.map((row) => row.cells[findHeading("Host").cellIndex].textContent);
    lines.push(`${action}: ${rows.length} rows, ${hosts.slice(0, 3).join(" ")};`);
  };
  const clickHeading = (text) => {
    findHeading(text).querySelector("button").click();
    recordHosts(`sort ${text} ${findHeading(text).ariaSort}`);
  };
  const typeFilter = (text) => {
    const input = section.querySelector("input");
    input.value = text;
    input.dispatchEvent(new Event("input"));
    recordHosts(`filter '${text}'`);
  };

  recordHosts("load");
  clickHeading("Mop/s");
  clickHeading("Mop/s");
  clickHeading("Host");
  typeFilter("NODE12 ft");
  typeFilter("=node12");
  typeFilter("");
  section.querySelector(".controls button").click();
  recordHosts("show all");
  lines.push(`injected elements: ${document.querySelectorAll("img").length};`);
  document.body.textContent = lines.join("\n");
}
