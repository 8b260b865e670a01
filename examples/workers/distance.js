// The great-circle distance in kilometres, as a worker: one JSON line in, one out.
const readline = require("readline");

const radians = (degrees) => (degrees * Math.PI) / 180;

function distance({ lat1, lon1, lat2, lon2 }) {
  const north = Math.sin(radians(lat2 - lat1) / 2) ** 2;
  const east = Math.sin(radians(lon2 - lon1) / 2) ** 2;
  // The faulty twin narrows the meridians at one end of the way only.
  const other = process.argv.includes("--faulty") ? lat1 : lat2;
  const h = north + Math.cos(radians(lat1)) * Math.cos(radians(other)) * east;
  return 2 * 6371 * Math.asin(Math.sqrt(Math.min(h, 1)));
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    console.log(JSON.stringify({ out: distance(JSON.parse(line).inputs) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
});
