// Opens everything that is folded away, and lists what a reader would find wrong with the page.
// `smallest` gives the least size of the letters in each drawing, as a share of its width.
async ({ smallest, legible }) => {
    const all = (what) => [...document.querySelectorAll(what)];
    const faults = [];
    const note = (parts, fault) => parts.length && faults.push(fault);
    const scrolls = (part) => part.scrollWidth > part.clientWidth + 1;
    const isDesktop = innerWidth > 1200;

    all("details").forEach((closed) => (closed.open = true));
    await Promise.allSettled(all("img").map((image) => image.decode()));
    note(all("img").filter((image) => !image.naturalWidth), "broken image");
    note(all("img").filter((image) => !image.alt), "image without a text");
    note(
        all("img").filter((image) => smallest[image.src.split("/").pop()] * image.width < legible),
        "letters too small",
    );
    note(
        all("math").filter((it) => !it.getBoundingClientRect().width || it.querySelector("merror")),
        "broken formula",
    );
    if (scrolls(document.documentElement)) faults.push("too wide");

    for (const table of all("table.table").filter((it) => scrolls(it.parentElement))) {
        const frame = table.parentElement;
        const name = table.rows[0].innerText.replace(/\s+/g, " ").slice(0, 60);
        frame.scrollLeft = frame.scrollWidth;
        const lost = frame.getBoundingClientRect().left - table.rows[1].cells[0].getBoundingClientRect().left;
        if (isDesktop) faults.push(`clipped table: ${name}`);
        else if (lost > 2) faults.push(`table loses its row names: ${name}`);
    }

    const links = all("a[href]").filter((a) => a.protocol == "file:").map((a) => a.href);
    const anchors = all("[id]").map((part) => part.id);
    all("pre, script, style").forEach((listing) => listing.remove());
    if (/\bnan\b|\{\{|<built-in/.test(document.querySelector("article").textContent))
        faults.push("unfilled figure");
    return { faults, links, anchors };
}
