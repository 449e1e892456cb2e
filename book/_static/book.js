// On a phone the contents cover the page, and the theme leaves them open when a section is chosen.
document.addEventListener("click", (event) => {
    event.target.closest("dialog a[href]")?.closest("dialog").close();
});

// A browser shows a local notebook as text, and lets no script read it. So each has a twin, a script
// that calls saveNotebook with its contents.
function saveNotebook(name, text) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    link.download = name;
    link.click();
}

document.addEventListener("click", (event) => {
    const link = event.target.closest("a.download[href$='.ipynb']");
    if (!link || link.protocol != "file:") return;
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
