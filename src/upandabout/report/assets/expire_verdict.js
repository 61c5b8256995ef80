// A saved page, or a tab left open, must not go on saying that all is well.
const laterVerdict = document.getElementById("later-verdict");

function expireVerdict() {
  if (Date.now() / 1000 > Number(laterVerdict.dataset.after)) {
    document.getElementById("verdict").replaceChildren(laterVerdict.content);
  } else {
    setTimeout(expireVerdict, 5000);
  }
}

if (laterVerdict) {
  document.getElementById("as-of").classList.add("expires");
  expireVerdict();
}
