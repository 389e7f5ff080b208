"""One page in every form that people bring, and the files that must be refused."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pillow_heif
import pytest
from matplotlib.image import imsave
from photos import f1, photograph, snapped, writing
from PIL import Image, ImageOps, TiffImagePlugin

import mrf_lesson as ml

pillow_heif.register_heif_opener()

rng = np.random.default_rng(0)
INK = writing(rng, (120, 200), size=30)
SPECKLED = INK ^ (rng.random(INK.shape) < 0.2)
TWO_TONE = np.where(SPECKLED, 0, 255).astype(np.uint8)
PHOTO = (255 * photograph(rng, INK)).astype(np.uint8)


def saved(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return io.BytesIO(file.getvalue())


def in_mode(mode, format, **options):
    return lambda grey: saved(Image.fromarray(grey).convert(mode), format, **options)


def deep(dtype, scale, format):
    return lambda grey: saved(Image.fromarray(grey.astype(dtype) * dtype(scale)), format)


def transparent(format, **options):
    def write(grey):
        picture = Image.new("RGBA", grey.shape[::-1], "black")
        picture.putalpha(Image.fromarray(255 - grey))
        return saved(picture, format, **options)

    return write


def turned(format, **options):
    def write(grey):
        exif = Image.Exif()
        exif[0x0112] = 6  # to be shown turned a quarter clockwise
        return saved(Image.fromarray(np.rot90(grey)), format, exif=exif.tobytes(), **options)

    return write


def reversed_palette(grey):
    picture = Image.fromarray(255 - grey)
    picture.putpalette(np.repeat(np.arange(255, -1, -1), 3).tolist())
    return saved(picture, "PNG")


def white_is_zero(grey):
    return saved(Image.fromarray((255 - grey).astype(np.uint16) * 257), "TIFF", tiffinfo={262: 0})


def phone_jpeg(grey):
    preview = Image.new("L", (20, 12))
    return saved(Image.fromarray(grey), "MPO", save_all=True, append_images=[preview], quality=90)


LOSSLESS = {
    **{name: in_mode("L", name) for name in ["PNG", "BMP", "TIFF", "GIF", "PPM"]},
    "colour": in_mode("RGB", "PNG"),
    "WebP": in_mode("RGB", "WEBP", lossless=True),
    "CMYK": in_mode("CMYK", "TIFF", compression="tiff_lzw"),
    "palette": reversed_palette,
    "16-bit PNG": deep(np.uint16, 257, "PNG"),
    "16-bit TIFF": deep(np.uint16, 257, "TIFF"),
    "16-bit PGM": deep(np.uint16, 257, "PPM"),
    "16-bit with white as 0": white_is_zero,
    "12 bits in 16": deep(np.uint16, 16, "TIFF"),
    "32-bit": deep(np.int32, 65536, "TIFF"),
    "float to 1": deep(np.float32, 1 / 255, "TIFF"),
    "float to 255": deep(np.float32, 1, "TIFF"),
    "transparent PNG": transparent("PNG"),
    "transparent WebP": transparent("WEBP", lossless=True),
    "turned PNG": turned("PNG"),
    "turned TIFF": turned("TIFF"),
}
LOSSY = {
    "JPEG": in_mode("RGB", "JPEG"),
    "CMYK JPEG": in_mode("CMYK", "JPEG"),
    "turned JPEG": turned("JPEG"),
    "phone JPEG": phone_jpeg,
    "WebP": in_mode("RGB", "WEBP"),
    "AVIF": in_mode("RGB", "AVIF", quality=85),
    "turned AVIF": turned("AVIF", quality=85),
    "HEIC": in_mode("RGB", "HEIF", quality=70, thumbnails=[32]),
    "turned HEIC": turned("HEIF", quality=70),
}


@pytest.mark.parametrize("form", LOSSLESS)
def test_lossless_forms_give_the_same_page(form):
    page = ml.load_image(LOSSLESS[form](TWO_TONE))
    assert page.dtype == np.int8
    assert np.array_equal(page, np.where(SPECKLED, 1, -1))
    assert np.array_equal(ml.load_image(LOSSLESS[form](PHOTO)), ml.binarise(PHOTO))


@pytest.mark.parametrize("form", LOSSY)
def test_lossy_forms_give_nearly_the_same_page(form):
    assert np.mean((ml.load_image(LOSSY[form](TWO_TONE)) > 0) != SPECKLED) < 0.001
    changed = np.mean(ml.load_image(LOSSY[form](PHOTO)) != ml.binarise(PHOTO))
    if form == "WebP" and 0.01 <= changed < 0.04:
        pytest.xfail("WebP smooths the grain off two sharp stains, which then pass for blots.")
    assert changed < 0.01


@pytest.mark.parametrize("format", ["PNG", "BMP", "TIFF", "PPM"])
def test_one_bit(format):
    file = saved(Image.fromarray(~SPECKLED), format, compression="group4")
    assert np.array_equal(ml.load_image(file) > 0, SPECKLED)


@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_a_transparent_palette_entry_is_paper(format):
    picture = Image.fromarray(SPECKLED.astype(np.uint8))
    picture.putpalette([0, 0, 0, 0, 0, 90])
    assert np.array_equal(ml.load_image(saved(picture, format, transparency=0)) > 0, SPECKLED)


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("colour", ["white", "yellow", "#ddd", "navy", "black"])
@pytest.mark.parametrize("hidden", ["white", "black"])
def test_writing_of_any_colour_on_a_transparent_ground_is_ink(colour, hidden, invert):
    picture = Image.new("RGB", INK.shape[::-1], hidden)
    picture.paste(colour, mask=Image.fromarray(INK))
    picture.putalpha(Image.fromarray(INK).convert("L"))
    assert np.array_equal(ml.load_image(saved(picture, "PNG"), invert=invert) > 0, INK)


def test_white_and_black_writing_side_by_side_with_soft_edges():
    picture = Image.fromarray(np.hstack([0 * PHOTO, 0 * PHOTO + 255]))
    ink = np.pad(INK[:, :-9], [(0, 0), (0, 9)])
    opacity = snapped(np.random.default_rng(0), 255 * np.hstack([ink, ink]), blur=0.5, noise=0)
    picture.putalpha(Image.fromarray(opacity))
    assert f1(ml.load_image(saved(picture, "PNG")) > 0, np.hstack([ink, ink])) > 0.95


@pytest.mark.parametrize("pen", [0, 190])
def test_a_white_sheet_on_a_transparent_ground_is_still_paper(pen):
    picture = Image.fromarray(np.pad(np.where(INK, pen, 255).astype(np.uint8), 20))
    picture.putalpha(Image.fromarray(np.pad(np.full_like(PHOTO, 255), 20)))
    assert np.array_equal(ml.load_image(saved(picture, "PNG")) > 0, np.pad(INK, 20))


@pytest.mark.parametrize(
    ("pen", "ground"), [("red", "#090"), ("#090", "red"), ("yellow", "white"), ("blue", "#444")]
)
@pytest.mark.parametrize("blur", [0, 0.6])
def test_writing_as_bright_as_its_ground_is_told_by_its_hue(pen, ground, blur):
    picture = Image.new("RGB", INK.shape[::-1], ground)
    picture.paste(pen, mask=Image.fromarray(snapped(np.random.default_rng(0), 255 * INK, blur, 0)))
    assert f1(ml.load_image(saved(picture, "PNG")) > 0, INK) > 0.9


@pytest.mark.parametrize("colours", ["viridis", "cividis", "gray"])
def test_a_colour_map_is_read_as_an_even_ramp(colours):
    imsave(file := io.BytesIO(), [np.arange(256)], cmap=colours)
    assert np.corrcoef(ml.load_grey(file)[0], np.arange(256))[0, 1] > 0.998


def png_chunk(name, contents):
    check = zlib.crc32(name + contents)
    return struct.pack(">I", len(contents)) + name + contents + struct.pack(">I", check)


@pytest.mark.parametrize(("bits", "channels"), [(2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)])
@pytest.mark.parametrize(("ink", "ground"), [(2, 0), (0, 1), (2, 1), (3, 1), (1, 2)])
def test_a_transparent_grey_level_is_paper_at_any_depth(bits, channels, ink, ground):
    ink, ground = (thirds * (2**bits - 1) // 3 - thirds * (bits > 4) for thirds in (ink, ground))
    levels = np.where(INK, ink, ground).repeat(channels, axis=1)
    rows = np.packbits((levels[..., None] >> np.arange(bits)[::-1] & 1).reshape(len(INK), -1), 1)
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", *INK.shape[::-1], bits, channels - 1),
        b"tRNS": struct.pack(">H", ground) * channels,
        b"IDAT": zlib.compress(np.pad(rows, [(0, 0), (1, 0)]).tobytes()),
        b"IEND": b"",
    }
    png = b"\x89PNG\r\n\x1a\n" + b"".join(map(png_chunk, chunks, chunks.values()))
    assert np.array_equal(ml.load_image(io.BytesIO(png)) > 0, INK)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_good_pixels_are_read_whatever_the_state_of_the_exif(format):
    exif, rng = Image.Exif(), np.random.default_rng(0)
    exif.update({0x0112: 6, 0x010F: "Maker", 0x011A: 72.0, 0x0128: 2})
    exif.get_ifd(0x8769)[0x9003] = "2020:01:01 00:00:00"
    whole = saved(Image.fromarray(PHOTO[:20, :30]), format, exif=exif.tobytes()).getvalue()
    start, expected = whole.index(b"MM\0*"), ml.load_grey(io.BytesIO(whole))
    for _ in range(150):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[start + rng.integers(80, size=3)] = rng.choice([0, 1, 2, 5, 7, 255], 3)
        damaged = damaged.tobytes()
        if format == "PNG":  # as a program that wrote bad EXIF would have, give it a good checksum
            end = start + struct.unpack_from(">I", whole, start - 8)[0]
            chunk = png_chunk(b"eXIf", damaged[start:end])
            damaged = damaged[: start - 8] + chunk + damaged[end + 4 :]
        grey = ml.load_grey(io.BytesIO(damaged))
        assert np.array_equal(np.sort(grey, None), np.sort(expected, None))


@pytest.mark.parametrize("flag", [{254: 1}, {254: 4}, {255: 2}])
@pytest.mark.parametrize("order", ["Pt", "tP", "PtQt", "tPQ"])
def test_a_thumbnail_in_a_tiff_is_not_a_page(flag, order, tmp_path):
    frames = {"P": INK, "Q": INK[::-1], "t": INK[::8, ::8]}
    with TiffImagePlugin.AppendingTiffWriter(path := tmp_path / "scan.tif", new=True) as file:
        for name in order:
            Image.fromarray(~frames[name]).save(file, "TIFF", tiffinfo=flag if name == "t" else {})
            file.newFrame()
    if "Q" in order:
        with pytest.raises(ValueError, match="has 2 pages"):
            ml.load_image(path)
        assert np.array_equal(ml.load_image(path, page=2) > 0, frames["Q"])
    else:
        assert np.array_equal(ml.load_image(path) > 0, INK)


def test_invert_reads_light_on_dark():
    chalk = ImageOps.invert(Image.fromarray(PHOTO))
    assert np.array_equal(ml.load_image(saved(chalk, "PNG"), invert=True), ml.binarise(PHOTO))


@pytest.mark.parametrize("format", ["TIFF", "GIF", "WEBP", "PNG", "HEIF"])
def test_several_pages_need_a_choice(format):
    first, second = (Image.fromarray(~ink).convert("L") for ink in (INK, INK[::-1]))
    file = saved(first, format, save_all=True, append_images=[second], lossless=True, quality=90)
    with pytest.raises(ValueError, match="has 2 pages"):
        ml.load_image(file)
    assert np.array_equal(ml.load_image(file, page=1) > 0, INK)
    assert np.array_equal(ml.load_image(file, page=2) > 0, INK[::-1])
    for page in (0, 3, 1.5):
        with pytest.raises(ValueError, match="no page"):
            ml.load_image(file, page=page)


@pytest.mark.parametrize("form", [*LOSSLESS.values(), *LOSSY.values()], ids=[*LOSSLESS, *LOSSY])
@pytest.mark.parametrize("share", [0.005, 0.6])
def test_truncated_files_are_refused(form, share):
    whole = form(PHOTO).getvalue()
    with pytest.raises(ValueError, match="truncated"):
        ml.load_image(io.BytesIO(whole[: int(share * len(whole))]))


def test_other_files_are_named_with_the_cause(tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "scan.png", "PDF")
    (tmp_path / "empty.png").touch()
    (tmp_path / "notes.txt").write_text("Dear diary")
    for name, cause in [("scan.png", "PDF"), ("empty.png", "empty"), ("notes.txt", "format")]:
        with pytest.raises(ValueError, match=f"{name} is .*{cause}"):
            ml.load_image(tmp_path / name)
    with pytest.raises(FileNotFoundError):
        ml.load_image(tmp_path / "missing.png")
    with pytest.raises(ValueError, match="binarise"):
        ml.load_image(PHOTO)
    with pytest.raises(ValueError, match="NaN"):
        ml.load_image(saved(Image.fromarray(np.float32([[0, np.nan]])), "TIFF"))


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, "Dear diary")
    return file.getvalue()


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (zipped("word/document.xml"), "a document or an archive, not a picture"),
        (b"<svg></svg>", "not a picture"),
        (b"{\\rtf1 Dear diary}", "not a picture"),
        (b"\0\0\0\x18ftypmp42" + bytes(99), "not a picture"),
        (b'{"cells": []}', "not a picture"),
    ],
    ids=["docx", "svg", "rtf", "mp4", "ipynb"],
)
def test_what_is_no_picture_is_not_blamed_on_tiff(contents, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        ml.load_image(io.BytesIO(contents))
    assert "12-bit" not in str(refusal.value)


@pytest.mark.parametrize("side", [9_000, 10_000, 60_000])
def test_too_large_is_refused_from_the_header_alone(side):
    png = bytearray(saved(Image.new("1", (1, 1)), "PNG").getvalue())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(ValueError, match="80 megapixels"):
        ml.load_image(io.BytesIO(png))


def test_fifty_megapixels_are_within_the_limit():
    assert ml.load_grey(saved(Image.new("1", (8192, 6144)), "PNG")).shape == (6144, 8192)


def test_files_from_other_programs(shared):
    scans = shared / "scans"
    upright, turned = (ml.load_grey(scans / f"Portrait_{n}.jpg") for n in (1, 6))
    assert np.abs(upright - turned).mean() < 0.02
    assert ml.load_grey(scans / "basn0g16.png").std() > 0.2
    for name in ["basn6a08.png", "tbbn3p08.png"]:
        assert ml.load_grey(scans / name)[0, 0] == 1
    with Image.open(scans / "capitol.tif") as capitol:
        assert np.array_equal(ml.load_image(scans / "capitol.tif") < 0, capitol)
    with pytest.raises(ValueError, match="3 pages"):
        ml.load_image(scans / "shapes_tiled_multi.tif")
    with pytest.raises(ValueError, match="12-bit"):
        ml.load_image(scans / "shapes_lzw_12bps.tif")


@pytest.mark.parametrize("suffix", [".png", ".PNG", ".tif", ".bmp", ".gif", ".pbm", ".webp"])
@pytest.mark.parametrize("ink", [SPECKLED, [[True]], [[False]], np.ones((5, 7), dtype=bool)])
def test_saving_round_trips(tmp_path, suffix, ink):
    page = np.where(ink, 1, -1)
    ml.save_image(page, tmp_path / f"page{suffix}")
    assert np.array_equal(ml.load_image(tmp_path / f"page{suffix}"), page)


def test_saving_loses_nothing(tmp_path):
    path = tmp_path / "page.png"
    path.write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        ml.save_image([[1, -1]], path)
    with pytest.raises(ValueError, match="0/1"):
        ml.save_image([[1, 0]], path, overwrite=True)
    with pytest.raises(ValueError, match="across, down"):
        ml.save_image([[1, -1]], path, overwrite=True, dpi=300)
    with pytest.raises(ValueError, match="keeps every pixel"):
        ml.save_image([[1, -1]], tmp_path / "page.jpg")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"mine"
    ml.save_image([[1, -1]], path, overwrite=True)
    assert ml.load_image(path).tolist() == [[1, -1]]
