export default function ({ data, parentElement }) {
  const line = parentElement.querySelector(".sentence");
  parentElement.follower ??= follower(({ words }) => line.textContent !== words && (line.textContent = words));
  parentElement.follower.take(data);
  return parentElement.follower.stop;
}
