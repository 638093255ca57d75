// Finds the recording that the address of a scenario's page names.

viewer((fragment) => {
  const { case: id, at } = Object.fromEntries(new URLSearchParams(fragment));
  if (id === undefined) return undefined;
  const item = all("[data-recording]").find((each) => each.dataset.id === id);
  if (!item) return `This page has no recording of ${id}.`;
  const { recording, cluster, remark } = item.dataset;
  return { attempt: embedded(recording)[0], cluster, remark, atStart: at === "start" };
});
