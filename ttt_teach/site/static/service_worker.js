// Keeps the site on the device. site/building.py puts SITE, the build's name and files, above this.
{
  const worker = /** @type {any} */ (self);
  // @ts-expect-error SITE is added by the build.
  const { build, files } = SITE;
  // One host may have several sites, which share its caches.
  const family = `ttt-teach ${worker.registration.scope} `;
  const cache = () => caches.open(family + build);

  /** @param {string} file A page may have changed under its name, and an asset cannot. */
  const requestFor = (file) =>
    new Request(file || "./", { cache: file.startsWith("assets-") ? "force-cache" : "no-cache" });

  const install = async () => {
    await (await cache()).addAll(files.map(requestFor));
    await worker.skipWaiting();
  };

  const dropOldBuilds = async () => {
    for (const name of await caches.keys()) {
      if (name.startsWith(family) && name !== family + build) await caches.delete(name);
    }
    await worker.clients.claim();
  };

  /** @param {Request} request A page comes from the network if it can, so a new build is seen. */
  const answer = async (request) => {
    const address = request.url.replace(/(index\.html)?([?#].*)?$/, "");
    const kept = await (await cache()).match(address, { ignoreVary: true });
    if (!kept) return fetch(request);
    return request.mode === "navigate"
      ? fetch(request, { cache: "no-cache" }).catch(() => kept)
      : kept;
  };

  worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
  worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOldBuilds());
  worker.onfetch = (/** @type {any} */ event) => event.respondWith(answer(event.request));
}
