enum Rank { Fine, Client, Server }

function rank(status: number): Rank {
  return status >= 500 ? Rank.Server : status >= 400 ? Rank.Client : Rank.Fine;
}

const kilobytes = (bytes: number): number => Math.round(bytes / 102.4) / 10;

__e.outcome = Rank[rank(__e.status)];
__e.kb = kilobytes(__e.bytes);
