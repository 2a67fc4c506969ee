"""A 3-D model in perspective: velocity on the far walls, surfaces as glass, and rays among them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize, to_rgb
from matplotlib.patches import Patch

from . import stations, style, surfaces
from .camera import Camera
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .section import cell_edges, velocity_colours, window
from .selection import log, thin_evenly
from .slices import Slice, resampled, stretches
from .surfaces import Surface

MOST_SURFACES = 6
CELLS = 90  # of a surface, along each side
PIECES = 100  # of a ray, each of which is on one side of a surface
ON_SURFACE = 2e-3  # of the box's height: the stored surfaces are chords of the true ones
TINTS = ["#d9b36c", "#a9b4c2", "#e8a9b8", "#9cc79a", "#8fb8de", "#b9a5d6"]
LIGHT = np.array([-0.6, -0.35, 0.72])  # from high in the west-south-west

Fan = tuple[Sequence[Array], dict[str, Any]]  # paths, and the look of their lines


def draw_walls(axes: Axes, camera: Camera, result: Reader, options: Options, pale: bool, floor: bool) -> None:
    meshes = []
    faces = [(2, 1)] * floor + [
        (axis, side) for axis in (0, 1) for side in (0, 1) if camera.is_behind(axis, side)
    ]
    for normal, side in faces:
        name = "xyz"[normal]
        wall = Slice(
            result, options, name, float(np.clip(camera.box[normal, side], *result[f"model/{name}"][[0, -1]]))
        )
        nodes, spans = wall.nodes("model"), np.delete(camera.box, normal, axis=0)
        parts = [window(axis, span) for axis, span in zip(nodes, spans, strict=True)]
        edges = [
            np.clip(cell_edges(axis[part], axis[: part.stop][-1]), *span)
            for axis, part, span in zip(nodes, parts, spans, strict=True)
        ]
        corners = np.insert(np.stack(np.meshgrid(*edges, indexing="ij"), -1), normal, wall.at, axis=-1)
        values = np.ma.masked_invalid(wall.grid("model/vp", (), *parts))
        across, up = np.moveaxis(camera.project(corners), -1, 0)
        meshes.append(
            axes.pcolormesh(across, up, values, cmap=velocity_colours(options, pale), rasterized=True)
        )
    low, high = options.vlim or velocity_range(meshes)
    for mesh in meshes:
        mesh.set_norm(Normalize(low, high))
    bar = axes.inset_axes((1.07, 0.35, 0.018, 0.55))
    axes.figure.colorbar(meshes[0], cax=bar, label=f"P velocity ({result.units('model/vp')})")


def velocity_range(meshes: Sequence[Any]) -> tuple[float, float]:
    values = np.concatenate([mesh.get_array().compressed() for mesh in meshes])
    return (values.min(), values.max()) if len(values) else (0, 1)


def fade(opacity: float, image: Array, _dpi: float) -> tuple[Array, int, int]:
    """For a surface as a whole: cell by cell, their edges would show as a mesh. It may be called twice."""
    return np.minimum(image, [1, 1, 1, opacity]), 0, 0


def draw_surface(
    axes: Axes, camera: Camera, surface: Surface, tint: str, opacity: float, order: float
) -> None:
    x, y = (
        np.unique([*span, *thin_evenly(list(nodes[(nodes > span[0]) & (nodes < span[1])]), CELLS)])
        for nodes, span in zip((surface.x, surface.y), camera.box, strict=False)
    )
    mesh = np.meshgrid(x, y, indexing="ij")
    points = np.stack([*mesh, surface.depth_at(*mesh)], axis=-1)
    points[~camera.holds(points), 2] = np.nan
    cells = np.stack([points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]], axis=2).reshape(
        -1, 4, 3
    )
    cells = cells[np.isfinite(cells).all(axis=(1, 2)) & (cells[..., 2] < camera.box[2, 1]).any(axis=1)]
    if not len(cells):
        return
    cells = cells[np.argsort(cells.mean(axis=1) * camera.scale @ camera.toward)]  # the farthest first
    scene = cells * camera.scale
    normals = np.cross(scene[:, 2] - scene[:, 0], scene[:, 3] - scene[:, 1])
    lit = normals @ LIGHT / np.linalg.norm(normals, axis=1)
    colours = np.clip(np.outer(0.55 + 0.6 * np.clip(lit, 0, 1), to_rgb(tint)), 0, 1)
    look: dict[str, Any] = {
        "linewidths": 0,
        "antialiased": False,
        "snap": False,
        "rasterized": True,
        "label": "_surface",
    }
    glass = PolyCollection(
        list(camera.project(cells)),
        facecolors=colours,
        agg_filter=partial(fade, opacity),
        zorder=order,
        **look,
    )
    axes.add_collection(glass, autolim=False)

    dark = [0.55 * part for part in to_rgb(tint)]
    rim = np.concatenate([points[0], points[:, -1], points[-1, ::-1], points[::-1, 0]])
    axes.plot(*camera.project(rim).T, color=dark, linewidth=0.6, zorder=order + 0.01)
    depths = np.ma.masked_invalid(points[..., 2])
    if levels := [level for level in surface.levels() if depths.min() < level < depths.max()]:
        across, up = np.moveaxis(camera.project(np.nan_to_num(points)), -1, 0)
        axes.contour(
            across,
            up,
            depths,
            levels,
            colors=[dark],
            linestyles="-",
            linewidths=0.3,
            alpha=0.6,
            zorder=order + 0.01,
        )


def opacity_of(surface: Surface, shown: Sequence[Surface]) -> float:
    """The deepest and the most shapely stand out. All that matters lies below the ground."""
    buried = [other for other in shown if not other.is_ground]
    if not surface.is_ground and (
        surface is buried[-1] or surface.relief == max(other.relief for other in buried) > 0
    ):
        return 0.65
    return min(0.25, 1 / (1 + len(shown)))


def draw_rays(axes: Axes, camera: Camera, fan: Fan, shown: Sequence[Surface], orders: Array) -> None:
    """Seen from above, a stretch of a ray is behind each surface that it lies below."""
    paths, look = fan
    slack = ON_SURFACE * np.ptp(camera.box[2])
    by_cover: list[list[Array]] = [[] for _ in orders]
    for path in (resampled(path, PIECES) for path in paths if len(path) > 1):
        middles = (path[1:] + path[:-1]) / 2
        x, y, z = middles.T
        covers = sum((z > surface.depth_at(x, y) + slack for surface in shown), np.zeros(len(z), int))
        for cover, part in stretches(camera.project(path), np.where(camera.holds(middles), covers, -1)):
            if cover >= 0:
                by_cover[cover].append(part)
    for parts, order in zip(by_cover, orders, strict=True):
        axes.add_collection(LineCollection(parts, zorder=order, label="_ray", **look), autolim=False)


def draw(
    canvas: Canvas,
    result: Reader,
    options: Options,
    fans: Sequence[Fan] = (),
    shots: Sequence[int] = (),
    legend: Mapping[str, Artist] | None = None,
) -> None:
    camera = Camera(result, options)
    every = sorted(surfaces.choose(result, options), key=lambda surface: float(np.nanmean(surface.z)))
    shown = thin_evenly(every, MOST_SURFACES) if options.surfaces is None else every
    if len(shown) < len(every):
        log.info(f"drawing {len(shown)} of {len(every)} surfaces; --surfaces chooses others")
    (axes,) = canvas.add_panels([min(camera.height, 1)])
    camera.frame(axes)
    if "model/vp" in result:
        draw_walls(
            axes,
            camera,
            result,
            options,
            pale=bool(fans or shown),
            floor=all(surface.is_ground for surface in shown),
        )
    orders = np.linspace(3.5, 1.5, 2 * len(shown) + 1)  # rays and surfaces in turn, from the top down
    entries = dict(legend or {})
    for index, surface in enumerate(shown):
        tint = TINTS[index % len(TINTS)]
        draw_surface(axes, camera, surface, tint, opacity_of(surface, shown), orders[2 * index + 1])
        entries[surface.name + " " * (surface.name in entries)] = Patch(color=tint, linewidth=0)
    for fan in fans:
        draw_rays(axes, camera, fan, shown, orders[::2])
    for points, look in stations.marks(result, shots):
        stations.draw_over_area(axes, camera.project(points[camera.holds(points)]), look)
    style.add_legend(axes, entries, least=1 if shown else 2)
