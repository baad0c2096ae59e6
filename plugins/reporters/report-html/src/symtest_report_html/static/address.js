// The page's state, such as #status=failed,flaky&search=WORDS&sort=time&cause=ID&test=KEY

export function readAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

export function writeAddress(changes, { replace = false } = {}) {
  const address = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  const legible = address.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent);
  history[replace ? "replaceState" : "pushState"](null, "", `#${legible}`);
}

export function namesOf(test) {
  const own = new URLSearchParams(test?.id);
  return { test: own.get("test"), repeat: own.get("repeat") };
}
