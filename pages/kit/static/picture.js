// Ties a picture's class to Streamlit, or to a page of its own. The class has:
//
//   constructor(root, send)  `root` is the element of class "picture" in its HTML.
//                            `send({ name: value })` changes the page's settings, and so its address.
//   update(data, opened)     Called at once, after each run of the page and when the theme changes.
//                            `data` is what Python passed, with `settings` and `prompted`. `opened`
//                            is true at first and when a link or a prompt replaced the settings:
//                            only then need the picture give up what the user is doing in it.
//   destroy()                Called on leaving the page.

/** Colours and symbols from studies/theme.py, with the page's own `ink`, `paper` and `font`. */
const theme = {};

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const mounted = new WeakMap();

// Our own reference, since st.plotly_chart overwrites window.Plotly.
let Plotly;

function loadPlotly() {
  window.puLabPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "pu-lab/plotly.min.js";
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete window.puLabPlotly;
      reject(new Error("The picture could not be loaded. Reload the page."));
    };
    document.head.append(script);
  });
  return window.puLabPlotly;
}

async function showPicture({ parentElement, data, setTriggerValue }, Class) {
  Plotly = await loadPlotly();
  const root = parentElement.querySelector(".picture");
  if (!root?.isConnected) return undefined;

  const style = getComputedStyle(root);
  const paper = style.getPropertyValue("--st-background-color").trim();
  Object.assign(theme, data.theme, { ink: style.color, paper, font: style.fontFamily });

  if (!mounted.has(root)) {
    const send = (settings) => setTriggerValue("settings", settings);
    mounted.set(root, { picture: new Class(root, send) });
  }
  const entry = mounted.get(root);
  const opened = entry.revision !== data.revision;
  entry.revision = data.revision;
  entry.picture.update(data, opened);
  root.dataset.ready = "";
  if (opened && data.prompted) {
    root.scrollIntoView({ block: "start", behavior: reducedMotion.matches ? "auto" : "smooth" });
  }
  return () => entry.picture.destroy();
}

function unpackBytes(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** Return the flat array that Python's pack_floats was given. */
function unpackFloats(text) {
  return new Float32Array(unpackBytes(text).buffer);
}

/** Return a function from a flat index to the boolean that Python's pack_flags was given. */
function unpackFlags(text) {
  const bytes = unpackBytes(text);
  return (i) => (bytes[i >> 3] & (128 >> (i & 7))) !== 0;
}
