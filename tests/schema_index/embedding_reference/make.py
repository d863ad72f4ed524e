"""Writes expected.jsonl: what sentence-transformers makes of a few texts. Run it when a model's revision changes."""

import json
import sys
from pathlib import Path

import sentence_transformers

MODELS = {
    "english": ("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "multilingual": ("paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
}
TEXTS = [
    "invoice",
    "",
    "Which depots shipped more than 1,250.5 kg last week?",
    "sales_order_item: qty_shipped, baseRowTotal (VAT=19%) $#@ a<b",
    "上个季度华南仓库退货最多的药品是什么\uff1f",
    "Crème brûlée in İstanbul, Straße, ΟΔΟΣ, cafe\u0301",
    "refund 😀👍🏽 \U0001faff\U0001faff ok",
    "  two\u00a0\u00a0spaces\tand\r\nlines\u3000wide\u200bzero\u00adsoft\u2028end ",
    "\uff33\uff2b\uff35\uff11\uff12 ﬁle ½ ㎏ 주문 ご注文 Заказ",
    "q" * 101 + " tail",
    "one more column, " * 40,
]


def main() -> None:
    lines = []
    for name, (repository, revision) in MODELS.items():
        model = sentence_transformers.SentenceTransformer(f"sentence-transformers/{repository}", revision=revision)
        model.max_seq_length = 128
        for text in TEXTS:
            ids = model.tokenizer(text, truncation=True, max_length=128)["input_ids"]
            vector = model.encode(text, normalize_embeddings=True)
            sample = [round(float(value), 5) for value in vector[::16]]
            lines.append(json.dumps({"model": name, "text": text, "ids": ids, "every_16th": sample}) + "\n")
    Path(__file__).with_name("expected.jsonl").write_text("".join(lines))
    print(f"Written with sentence-transformers {sentence_transformers.__version__}.", file=sys.stderr)


main()
