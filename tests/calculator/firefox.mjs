// Walks the main path of test_in_browsers.py in Firefox, which Playwright can't drive, and prints what it saw.
import puppeteer from "puppeteer-core";

const [executablePath, address, gang, name] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const figures = [];
  const outside = [];
  page.on("request", (request) => /^(data|file):/.test(request.url()) || outside.push(request.url()));

  const field = (key) => `[id="${key}"]`;
  const fill = (key, text) => page.locator(field(key)).fill(text);
  const look = async () => {
    await page.waitForSelector('#answer[aria-busy="false"]');
    const rows = await page.$$eval("tr[data-name]", (rows) =>
      rows.map((row) => [row.dataset.name, JSON.parse(row.dataset.figures)]),
    );
    figures.push(Object.fromEntries(rows));
  };

  await page.goto(address);
  await look();

  await page.click(`${field("d.editor")} summary`);
  await page.select(field("d.A"), "3");
  await page.select(field("d.weapon1.pick"), "Flail");
  await fill("d.weapon1.traits", "Serrated");
  await fill("d.skills", "Dodge");
  await fill("d.name", name);
  await look();

  await (await page.$("#gang")).uploadFile(gang);
  await page.waitForSelector("#gang-notes::-p-text(is open)");
  await look();

  await page.select("#rules", "doubles");
  await page.select("#exchanges", "finish");
  await page.locator("#swap").click();
  await look();

  await page.reload();
  await look();
  await page.evaluate(() => history.go(-3));
  await page.waitForFunction(() => document.getElementById("rules").value === "necromunda-2023");
  await look();

  console.log(JSON.stringify({ figures, outside, images: (await page.$$("img")).length }));
} finally {
  await browser.close();
}
