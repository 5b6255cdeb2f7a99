// While an ad plays, the player offers to skip it. A listener may have sponsor reads skipped unasked.
import { $, $$, announce, on, onClick, onPage, stored } from "./page.js";
import { audio, nowPlaying, skip } from "./player.js";

const button = $("[data-skip-ad]");
let page = null; // The episode that `ads` belongs to.
let ads = [];
let lastTime = null; // Null after a jump, since whoever jumps into an ad wants to hear it.

async function load() {
  const wanted = (page = nowPlaying()?.page);
  ads = [];
  if (!wanted) return;
  const response = await fetch(wanted.replace(/episodes\/\d+$/, "api/v1/$&")).catch(() => null);
  const episode = response?.ok && (await response.json());
  if (episode && wanted === page) ads = [...episode.ads, ...episode.intro_and_outro];
  update();
}

function adAt(time) {
  return ads.find(({ start, end }) => start <= time && time < end - 0.1);
}

function skipAd() {
  const ad = adAt(audio.currentTime);
  if (!ad) return;
  skip(ad.end - audio.currentTime);
  announce(`The ${ad.kind} is skipped.`);
}

function update() {
  if (nowPlaying()?.page !== page) return load();
  const ad = adAt(audio.currentTime);
  const ranInto = ad?.kind === "sponsor" && lastTime !== null && lastTime < ad.start;
  lastTime = audio.seeking ? null : audio.currentTime;
  if (ranInto && !audio.paused && stored("localStorage", "skipSponsors")) return skipAd();
  if (!ad && document.activeElement === button) $("[data-toggle]").focus();
  button.hidden = !ad;
  if (ad) $("span", button).textContent = `Skip ${ad.kind}`;
}

for (const type of ["timeupdate", "seeking", "emptied"]) audio.addEventListener(type, update);
onClick("[data-skip-ad]", skipAd);
on("change", "[data-skip-sponsors]", (_, box) => stored("localStorage", "skipSponsors", box.checked));
onPage(() => {
  for (const box of $$("[data-skip-sponsors]")) box.checked = Boolean(stored("localStorage", "skipSponsors"));
  if ($(".notices")) load(); // The owner may have marked an ad.
});
