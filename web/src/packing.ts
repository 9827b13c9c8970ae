// Bytes as text, for links and saved games.

/** zlib's format, whose checksum shows a link that was cut short. */
const COMPRESSION = "deflate";
const CHUNK = 0x4000;

export function base64(buffer: ArrayBuffer): string {
  const bytes = new Uint8Array(buffer);
  let binary = "";
  for (let from = 0; from < bytes.length; from += CHUNK) {
    binary += String.fromCharCode(...bytes.subarray(from, from + CHUNK));
  }
  return btoa(binary);
}

/** In base64url. */
export async function pack(content: Blob): Promise<string> {
  const packed = await new Response(content.stream().pipeThrough(new CompressionStream(COMPRESSION))).arrayBuffer();
  return base64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives nothing as soon as there is more than `mostBytes`. */
export async function unpack(packed: string, mostBytes: number): Promise<Blob | undefined> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  // A little at a time, since each piece is inflated whole, to as much as a thousand times its size.
  let from = 0;
  const pull = (pieces: ReadableStreamDefaultController<BufferSource>): void =>
    from < bytes.length ? pieces.enqueue(bytes.subarray(from, (from += CHUNK))) : pieces.close();
  const reader = new ReadableStream({ pull }).pipeThrough(new DecompressionStream(COMPRESSION)).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > mostBytes) return void (await reader.cancel());
    parts.push(read.value);
  }
  return new Blob(parts);
}
